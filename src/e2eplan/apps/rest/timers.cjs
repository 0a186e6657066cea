// Timeouts, intervals and frame callbacks, in a page, a worker or Node.
'use strict';
const { textOf, wrap } = require('./ledger.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

const LONGEST_MS = 2 ** 31 - 1; // a longer delay overflows
const SHORT_MS = 1000;
// Real apps save their layout and take their toasts away a second after all else, which every case would wait for.
const PUT_OFF_MS = 800;
const KEPT_PLACES = 2000;
const BELOW_A_CALLBACK = /\n +at (?:async |.*(?:e2eTimer|node:internal))/;

/** Node's own time limits, as on a `fetch`, are not the app's work. @param {string} stack */
const isSetByNode = (stack) => /^.*\n[^\n]*[( ]node:/.test(stack);

/** @param {Ledger} ledger @param {any} holder @param {Record<string, string>} setters Each with its kind. @param {string[]} clearers */
function followFamily(ledger, holder, setters, clearers) {
  /** By the timer's number or object. @type {Map<unknown, { piece: import('./ledger.cjs').Piece, place: string }>} */
  const pending = new Map();
  const putOff = new Set(); // the places whose timers get cleared, as a debounce's do
  let firedLast = '';
  let isInALateOne = false;

  /** @param {string} setKind @returns {Parameters<typeof wrap>[2]} */
  const setter = (setKind) => (set, given, _self, trace) => {
    const [callback, ...rest] = given;
    const delay = typeof rest[0] === 'object' ? 0 : Math.max(Number(rest[0]) || 0, 0);
    if (typeof callback !== 'function' || delay > LONGEST_MS) return set(...given);
    const stack = textOf(trace);
    if (isSetByNode(stack)) return set(...given);
    // A loop's first round has the frames of whoever started it, which the later ones lack.
    const place = firedLast.startsWith(stack.split(BELOW_A_CALLBACK)[0]) ? firedLast : stack;
    const isLate = setKind === 'timer' && (isInALateOne || putOff.has(place));
    const about = { seconds: delay / 1000, key: `${delay > SHORT_MS}${place}` };
    const begin = () => ({ piece: ledger.begin(isLate && delay > PUT_OFF_MS ? 'put off' : setKind, '', trace, about), place });
    /** @this {unknown} @param {unknown[]} passed */
    function e2eTimer(...passed) {
      const leave = (pending.get(timer) ?? begin()).piece.run(); // Node can refresh one that has fired
      [firedLast, isInALateOne] = [place, isLate || delay > SHORT_MS];
      if (setKind === 'interval') pending.set(timer, begin());
      else pending.delete(timer);
      try { return Reflect.apply(callback, this, passed); } finally { leave(); isInALateOne = false; }
    }
    const timer = set(e2eTimer, ...rest);
    pending.set(timer, begin());
    return timer;
  };

  for (const [name, kind] of Object.entries(setters)) wrap(holder, name, setter(kind));
  for (const name of clearers) {
    wrap(holder, name, (clear, given) => {
      const { piece, place } = pending.get(given[0]) ?? {};
      piece?.cancel();
      if (pending.delete(given[0]) && putOff.size < KEPT_PLACES) putOff.add(place);
      return clear(...given);
    });
  }
}

/** @param {Ledger} ledger @param {any} holder */
function followTimers(ledger, holder) {
  followFamily(ledger, holder, { setTimeout: 'timer', setInterval: 'interval' }, ['clearTimeout', 'clearInterval']);
  followFamily(ledger, holder, { setImmediate: 'timer' }, ['clearImmediate']);
  followFamily(ledger, holder, { requestAnimationFrame: 'frame' }, ['cancelAnimationFrame']);
  followFamily(ledger, holder, { requestIdleCallback: 'frame' }, ['cancelIdleCallback']);
}

/** @param {Ledger} ledger */
function followTimeoutSignals(ledger) {
  wrap(globalThis.AbortSignal, 'timeout', (make, given, _self, trace) => {
    const signal = make(...given);
    if (given[0] <= SHORT_MS) signal.addEventListener('abort', ledger.begin('timer', '', trace, { seconds: given[0] / 1000 }).end);
    return signal;
  });
}

module.exports = { followTimeoutSignals, followTimers };
