// Puts the main process, or one of its worker threads, on the plan's clock.
'use strict';
const { makeClock } = require('./clock.cjs');
const { clockNode } = require('./node-timers.cjs');

/** @param {import('./clock.cjs').Setting} setting */
function clockThread(setting) {
  const clock = makeClock(setting, setImmediate);
  Object.defineProperty(globalThis, Symbol.for('e2e.clock'), { value: clock });
  Object.assign(globalThis, clockNode(clock));
  return clock;
}

module.exports = { clockThread };
