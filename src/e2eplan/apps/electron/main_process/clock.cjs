// Puts the main process on the plan's clock, and has each window ask it for the time.
'use strict';
const { ipcMain } = require('electron');
const { disableFeature } = require('../../instrument/node_process/chromium-features.cjs');
const { addPreloads } = require('./preloads.cjs');
const { intercept } = require('./wrapping.cjs');

/** @param {{ makeClock: Function, clockNode: Function, setting: object, preload: string }} settings The functions are those that pages get too. */
function install({ makeClock, clockNode, setting, preload }) {
  const clock = makeClock(setting, setImmediate);
  Object.defineProperty(globalThis, Symbol.for('e2e.clock'), { value: clock });
  Object.assign(globalThis, clockNode(require, clock));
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
