// The hooks in Electron's main process. The runner loads them while that is held before the app's first line.
'use strict';
const children = require('../../instrument/node_process/children.cjs');
const clock = require('./clock.cjs');
const errors = require('./errors.cjs');
const ipc = require('./ipc.cjs');
const launch = require('./launch.cjs');
const mutants = require('./mutants.cjs');
const network = require('./network.cjs');
const preloads = require('./preloads.cjs');
const requests = require('./requests.cjs');
const runner = require('./runner.cjs');
const scripts = require('./scripts.cjs');
const windows = require('./windows.cjs');
const work = require('./work.cjs');
const answers = require('./system/answers.cjs');
const clipboard = require('./system/clipboard.cjs');
const dialogs = require('./system/dialogs.cjs');
const downloads = require('./system/downloads.cjs');
const focus = require('./system/focus.cjs');
const home = require('./system/home.cjs');
const keyboard = require('./system/keyboard.cjs');
const launcher = require('./system/launcher.cjs');
const links = require('./system/links.cjs');
const machine = require('./system/machine.cjs');
const menus = require('./system/menus.cjs');
const preferences = require('./system/preferences.cjs');
const printing = require('./system/printing.cjs');
const safeStorage = require('./system/safe-storage.cjs');
const secondStart = require('./system/second-start.cjs');
const shortcuts = require('./system/shortcuts.cjs');
const tray = require('./system/tray.cjs');
const updates = require('./system/updates.cjs');

const FEATURES = {
  launch, children, errors, preloads, windows, home, safeStorage, secondStart, dialogs, downloads, menus, tray, shortcuts, links, printing,
  machine, launcher, updates, clipboard, focus, network, ipc, clock, preferences, mutants, scripts, work, requests,
};

/** Installs each feature with its settings. One that this Electron refuses does not cost the others. @param {Record<string, any>} wanted */
function install(wanted) {
  for (const [name, settings] of Object.entries(wanted)) {
    try {
      FEATURES[/** @type {keyof typeof FEATURES} */ (name)].install(settings);
    } catch (error) {
      runner.reportGap(name, error instanceof Error ? error.message : String(error));
    }
  }
}

const calls = {
  ...answers.calls, ...ipc.calls, ...keyboard.calls, ...launch.calls, ...menus.calls, ...network.calls, ...secondStart.calls,
  ...shortcuts.calls, ...tray.calls, ...windows.calls, ...clipboard.calls,
  install,
  connect: runner.connect,
  ping() {},
  /** Lets `ready` come. The app's first lines have run by now, and may have got in the way of the error hook. */
  release() { launch.release(); errors.proof(); },
  /** Returns once each tap has proved that it hears, or has said that it does not. */
  async settle() { await Promise.all([errors.proof(), network.proof()]); },
};
Object.defineProperty(globalThis, Symbol.for('e2e'), { value: calls });
module.exports = calls;
