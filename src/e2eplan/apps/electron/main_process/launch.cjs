// Hides how the app was started, holds back `ready`, and leaves relaunching to the runner.
'use strict';
const { BaseWindow, app, nativeTheme } = require('electron');
const { report } = require('./runner.cjs');
const { intercept } = require('./wrapping.cjs');

/** @type {string[]} */
let ourArguments = [];
let isQuitting = false;
/** @type {(value?: unknown) => void} */
let release;
const released = new Promise((resolve) => { release = resolve; });

/** The app may have been given some of the same, so each is taken out once. A plain word of ours comes last. @param {string[]} list */
function removeOurArguments(list) {
  for (const word of ourArguments) {
    const at = word.startsWith('-') ? list.indexOf(word) : list.lastIndexOf(word);
    if (at >= 0) list.splice(at, 1);
  }
}

// Some apps quit if they find a debugging switch, or take it away.
function hideDebugging() {
  const { commandLine } = app;
  const { hasSwitch, getSwitchValue, removeSwitch } = commandLine;
  /** @param {string} name */
  const isOurs = (name) => ['inspect-brk', 'remote-debugging-port'].includes(name) && getSwitchValue(name) === '0';
  commandLine.hasSwitch = (name) => !isOurs(name) && hasSwitch(name);
  commandLine.getSwitchValue = (name) => (isOurs(name) ? '' : getSwitchValue(name));
  commandLine.removeSwitch = (name) => (name === 'remote-debugging-port' ? undefined : removeSwitch(name));
}

// So that no window, request or error comes before the runner is watching.
function holdReady() {
  let [isReady, isHolding] = [false, false];
  /** @type {Promise<void>} */
  const whenReady = new Promise((resolve) => {
    intercept(app, (name, given, deliver) => {
      if (name !== 'ready' || isReady) return deliver(...given);
      isHolding = true;
      released.then(() => setImmediate(() => { isReady = true; resolve(); deliver(...given); }));
      return true;
    });
  });
  // Electron tells of the system's theme just after `ready`, when the app has made its window.
  intercept(nativeTheme, (_, given, deliver) => {
    if (isReady || !isHolding) return deliver(...given);
    whenReady.then(() => setImmediate(() => deliver(...given)));
    return true;
  });
  app.whenReady = () => whenReady;
  app.isReady = () => isReady;
}

/** @param {{ ours: string[], whyNoSandbox: string | null }} settings */
function install({ ours, whyNoSandbox }) {
  report('version', { electron: process.versions.electron });
  ourArguments = ours;
  [process.argv, process.execArgv].forEach(removeOurArguments);
  hideDebugging();
  holdReady();
  // A relaunched process would lose our arguments and its output.
  app.relaunch = ({ execPath, args } = {}) => report('relaunch', {
    program: execPath || undefined, args: args ?? (execPath === undefined ? undefined : []), cwd: process.cwd(),
  });
  if (whyNoSandbox) {
    app.enableSandbox = () => report('blocked', { why: `the app calls \`app.enableSandbox()\`, but Chromium's sandbox cannot start, as ${whyNoSandbox}` });
  }
}

const shownWindows = () => BaseWindow.getAllWindows().filter((it) => it.isVisible() || it.isMinimized());

const calls = {
  quit() { setImmediate(() => app.quit()); },
  /** As a person would, the latest first. */
  closeWindows() {
    isQuitting = false;
    app.once('before-quit', () => { isQuitting = true; });
    for (const window of shownWindows().sort((a, b) => b.id - a.id)) setImmediate(() => window.isDestroyed() || window.close());
  },
  /** For an app that lives on in the tray or the dock. */
  quitIfResident() { if (!isQuitting && !shownWindows().length) calls.quit(); },
};
module.exports = { install, release: () => release(), removeOurArguments, calls };
