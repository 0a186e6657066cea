// Puts the main process on the plan's clock, and has each window ask it for the time.
'use strict';
const { app, ipcMain } = require('electron');
const { disableFeature } = require('../../instrument/node_process/chromium-features.cjs');
const { clockSessionCookies } = require('../../browser/clock/cookies.cjs');
const { clockThread } = require('../../browser/clock/thread.cjs');
const { addPreloads } = require('./preloads.cjs');
const { intercept } = require('./wrapping.cjs');

/** @param {{ setting: import('../../browser/clock/clock.cjs').Setting, preload: string }} settings */
function install({ setting, preload }) {
  const clock = clockThread(setting);
  addPreloads(preload);
  app.on('session-created', ({ cookies }) => clockSessionCookies(cookies, () => clock.setting().offset));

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
