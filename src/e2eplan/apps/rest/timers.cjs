// Timeouts, intervals and frame callbacks, in a page, a worker or Node.
'use strict';
const { textOf, wrap } = require('./ledger.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

const LONGEST_MS = 60_000;
const BELOW_A_CALLBACK = /\n +at (?:async |.*(?:e2eTimer|node:internal))/;

/** Node's own time limits, as on a `fetch`, are not the app's work. @param {string} stack */
const isSetByNode = (stack) => /^.*\n[^\n]*[( ]node:/.test(stack);

/**
 * @param {Ledger} ledger @param {any} holder
 * @param {Map<unknown, import('./ledger.cjs').Piece>} pending By the timer's number or object.
 * @param {string} name Of the function that sets one. @param {string} kind
 */
function followSetter(ledger, holder, pending, name, kind) {
  let firedLast = '';
  wrap(holder, name, (set, given, _self, trace) => {
    const [callback, ...rest] = given;
    const delay = typeof rest[0] === 'object' ? 0 : Math.max(Number(rest[0]) || 0, 0);
    if (typeof callback !== 'function' || delay > LONGEST_MS) return set(...given);
    const stack = textOf(trace);
    if (isSetByNode(stack)) return set(...given);
    // A loop's first round has the frames of whoever started it, which the later ones lack.
    const place = firedLast.startsWith(stack.split(BELOW_A_CALLBACK)[0]) ? firedLast : stack;
    const begin = () => ledger.begin(kind, '', trace, { seconds: delay / 1000, key: `${delay > 1000}${place}` });
    /** @this {unknown} @param {unknown[]} passed */
    function e2eTimer(...passed) {
      const leave = (pending.get(timer) ?? begin()).run(); // Node can refresh one that has fired
      firedLast = place;
      if (kind === 'interval') pending.set(timer, begin());
      else pending.delete(timer);
      try { return Reflect.apply(callback, this, passed); } finally { leave(); }
    }
    const timer = set(e2eTimer, ...rest);
    pending.set(timer, begin());
    return timer;
  });
}

/** @param {Ledger} ledger @param {any} holder @param {Record<string, string>} setters Each with its kind. @param {string[]} clearers */
function followFamily(ledger, holder, setters, clearers) {
  const pending = new Map();
  for (const [name, kind] of Object.entries(setters)) followSetter(ledger, holder, pending, name, kind);
  for (const name of clearers) {
    wrap(holder, name, (clear, given) => {
      pending.get(given[0])?.cancel();
      pending.delete(given[0]);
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

module.exports = { followTimers };
