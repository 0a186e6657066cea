// The pending work of one JavaScript world, by the place in the code that began it. work.py has the runner's own.
'use strict';

/** @typedef {{ began: number, ended: number | null, seconds: number }} Span Milliseconds since the world began. */
/** @typedef {{ kind: string, what: string, trace: Trace, open: Set<Span>, done: Span[], running: Span | null }} Site */
/** @typedef {{ stack?: string }} Trace */
/** @typedef {{ end: () => void, cancel: () => void, run: () => () => void }} Piece */
/** @typedef {ReturnType<typeof makeLedger>} Ledger */

const KEY = Symbol.for('e2e.work');
const FRAMES = 12;
const KEPT_SPANS = 33;
const KEPT_SITES = 2000;
const SAME_RUN_MS = 100;
const LOOP_ROUNDS = 5;
const NEXT_ROUND_MS = 10;

/** Whatever the app has set up for its own stacks is kept out of ours. @template T @param {() => T} act */
function withPlainStacks(act) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  if (!Reflect.set(Error, 'stackTraceLimit', FRAMES)) return act();
  const isSet = prepareStackTrace !== undefined;
  if (isSet) Reflect.set(Error, 'prepareStackTrace', undefined);
  try {
    return act();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    if (isSet) Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  }
}

/** Of whoever called that function. @param {Function} called @returns {Trace} */
const traceOf = (called) => withPlainStacks(() => {
  const trace = {};
  Error.captureStackTrace(trace, called);
  return trace;
});
const textOf = (/** @type {Trace} */ trace) => withPlainStacks(() => String(trace.stack ?? ''));

function makeLedger() {
  const now = performance.now.bind(performance);
  const /** @type {Map<string, Site>} */ sites = new Map();
  const date = Date.now;
  let reported = 0;

  /** @param {string} key @param {string} kind @param {string} what */
  function siteFor(key, kind, what) {
    if (sites.size >= KEPT_SITES) for (const [old, site] of sites) if (!site.open.size || sites.size > KEPT_SITES / 2) sites.delete(old);
    const site = sites.get(key) ?? { kind, what, trace: {}, open: new Set(), done: [], running: null };
    return sites.set(key, site) && site;
  }

  /**
   * @param {string} kind @param {string} what @param {Trace} trace
   * @param {{ seconds?: number, key?: string }} [more] How long it is due to take, and what stands for its place.
   * @returns {Piece}
   */
  function begin(kind, what, trace, { seconds = 0, key = `${what}${textOf(trace)}` } = {}) {
    const site = Object.assign(siteFor(`${kind} ${key}`, kind, what), { what, trace });
    const /** @type {Span} */ span = { began: site.running?.ended ?? now(), ended: null, seconds };
    site.open.add(span);
    function end() {
      if (!site.open.delete(span)) return;
      span.ended = now();
      if (site.done.push(span) <= KEPT_SPANS) return;
      const [oldest, next] = site.done;
      if (next.began - Number(oldest.ended) < SAME_RUN_MS) next.began = Math.min(oldest.began, next.began); // so a loop keeps its age
      site.done.shift();
    }
    /** Until its result is called, what is begun at the same place follows this with no gap. */
    function run() {
      end();
      site.running = span;
      return () => { site.running = null; };
    }
    return { end, run, cancel: () => { site.open.delete(span); } };
  }

  /**
   * What is pending, or has ended lately. Its times are seconds before now.
   * @param {number} seconds @param {boolean} isNext It must leave out nothing that has ended since the last.
   */
  function report(seconds, isNext) {
    const [before, present] = [reported, reported = now()];
    const since = Math.min(present - seconds * 1000, isNext ? before : present);
    const ago = (/** @type {number} */ time) => (present - time) / 1000;
    const isRecent = (/** @type {Site} */ site) => site.open.size || (site.done.at(-1)?.ended ?? -Infinity) >= since;
    const work = [...sites.values()].filter(isRecent).map(({ kind, what, trace, open, done }) => {
      const spans = [...done, ...[...open].slice(-KEPT_SPANS)];
      return [kind, what, textOf(trace), spans.map((it) => [ago(it.began), it.ended === null ? null : ago(it.ended), it.seconds])];
    });
    return { date: date() / 1000, age: ago(0), before: ago(before), work };
  }

  /** What was begun in that time and is pending, unless it is one more round of a loop. @param {number} ms */
  function begunWithin(ms) {
    const isALoop = (/** @type {Span[]} */ rounds) => rounds.length > LOOP_ROUNDS
      && rounds.slice(1).every((it, at) => Math.abs(it.began - Number(rounds[at].ended)) < NEXT_ROUND_MS);
    return [...sites.values()].filter((site) => site.open.size).flatMap(({ kind, open, done }) => [...open]
      .filter((it) => it.began > now() - ms && !isALoop([...done.slice(-LOOP_ROUNDS), it]))
      .map(({ seconds }) => ({ kind, seconds })));
  }

  return { begin, begunWithin, report };
}

/**
 * Stands between a function and its callers. It keeps its name, its properties and its look of native code.
 * @param {any} holder @param {string} name @param {(call: (...given: any[]) => any, given: any[], self: any, trace: Trace) => unknown} around
 */
function wrap(holder, name, around) {
  if (typeof holder?.[name] !== 'function') return;
  /** @param {Function} real @param {unknown} self @param {unknown[]} given @returns {unknown} */
  const apply = (real, self, given) => around((...passed) => Reflect.apply(real, self, passed), given, self, traceOf(apply));
  Reflect.set(holder, name, new Proxy(holder[name], { apply }));
}

/** The caller gets a promise that follows the real one, so a rejection stays unhandled. @param {Piece} piece @param {any} promise */
const until = (piece, promise) => promise.then(
  (/** @type {unknown} */ value) => { piece.end(); return value; },
  (/** @type {unknown} */ error) => { piece.end(); throw error; },
);

/**
 * For methods that give a promise.
 * @param {Ledger} ledger @param {string} kind @param {any} holder @param {string[]} names
 * @param {(given: any[], self: any) => string} [about]
 */
function followPromises(ledger, kind, holder, names, about) {
  for (const name of names) {
    wrap(holder, name, (call, given, self, trace) => {
      const result = call(...given);
      if (!(result instanceof Promise)) return result;
      return until(about ? ledger.begin(kind, about(given, self), trace) : ledger.begin(kind, name, trace, { key: name }), result);
    });
  }
}

/** For methods that send something and await nothing. @param {Ledger} ledger @param {any} holder @param {string[]} names */
function noteMessages(ledger, holder, names) {
  for (const name of names) {
    wrap(holder, name, (call, given, _self, trace) => {
      ledger.begin('message', name === 'send' && typeof given[0] === 'string' ? given[0].slice(0, 100) : '', trace).end();
      return call(...given);
    });
  }
}

/**
 * Makes this world's ledger, once, and lets the runner ask it.
 * @param {(ledger: Ledger) => (frame: boolean) => Promise<unknown>} follow Installs the sources. Its result gives the world a turn, or a frame.
 */
function keepLedger(follow) {
  if (KEY in globalThis) return;
  const ledger = makeLedger();
  const turn = follow(ledger);
  /** @param {number} seconds @param {boolean} isNext */
  const ask = (seconds, isNext) => turn(!isNext).then(() => ledger.report(seconds, isNext));
  Object.defineProperty(globalThis, KEY, { value: ask });
}

module.exports = { followPromises, keepLedger, noteMessages, textOf, until, wrap };
