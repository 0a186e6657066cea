// Puts the main process on the plan's clock, and has each window ask it for the time.
'use strict';
const { ipcMain } = require('electron');
const { disableFeature } = require('../../instrument/node_process/chromium-features.cjs');
const { makeClock } = require('../../browser/clock/clock.cjs');
const { clockNode } = require('../../browser/clock/node-timers.cjs');
const { addPreloads } = require('./preloads.cjs');
const { intercept } = require('./wrapping.cjs');

/** @param {{ setting: import('../../browser/clock/clock.cjs').Setting, preload: string }} settings */
function install({ setting, preload }) {
  const clock = makeClock(setting, setImmediate);
  Object.defineProperty(globalThis, Symbol.for('e2e.clock'), { value: clock });
  Object.assign(globalThis, clockNode(clock));
  addPreloads(preload);

  // In a process of its own, a sandboxed `srcdoc` frame would run its scripts before ours.
  disableFeature('IsolateSandboxedIframes');

  intercept(ipcMain, (channel, given, deliver) => {
    if (channel !== 'e2e:clock') return deliver(...given);
    given[0].returnValue = clock.setting();
    return true;
  });
  ipcMain.on('e2e:clock', () => {}); // or Electron warns that nobody listens
}

module.exports = { install };
