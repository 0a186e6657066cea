// All that the hooks use of Electron beyond `electron.d.ts`, as there is no public way to do it.
// Each was found in the source of 30.0.0, 36.2.0, 41.1.0, 42.9.3, 43.4.1 and 45.0.0-nightly.20260821.
'use strict';
const electron = require('electron');
const { reportGap } = require('./runner.cjs');

/** Without the name, only a case that uses the feature is blocked. @param {string} feature @param {string} name @param {() => boolean} use */
function tryTo(feature, name, use) {
  let works = false;
  try { works = use(); } catch { /* the name is gone */ }
  if (!works) reportGap(feature, `it lacks the private \`${name}\``);
}

/** @param {string} name @returns {any} */
const binding = (name) => /** @type {any} */ (process)._linkedBinding(name);

/** A page's `alert` and `confirm` are answered through Playwright, and Electron would also open a box. @param {NodeJS.EventEmitter} contents */
function keepPageDialogsClosed(contents) {
  tryTo('page dialogs', '-run-dialog', () => {
    const isKnown = contents.listenerCount('-run-dialog') > 0;
    contents.removeAllListeners('-run-dialog').on('-run-dialog', () => {});
    return isKnown;
  });
}

/** `electron.Tray` cannot be assigned, and its constructor puts an icon on the desktop. @param {ProxyHandler<any>['construct']} construct */
function constructTrays(construct) {
  tryTo('trays', 'electron_browser_tray.Tray', () => {
    const native = binding('electron_browser_tray');
    native.Tray = new Proxy(native.Tray, { construct });
    return electron.Tray === native.Tray;
  });
}

/** `net.online` cannot be redefined. It takes this function when `net` is first used. @param {() => boolean} isOnline */
function answerNetOnline(isOnline) {
  tryTo('offline', 'electron_common_net.isOnline', () => {
    let isAsked = false;
    binding('electron_common_net').isOnline = () => { isAsked = true; return isOnline(); };
    return electron.net.online === isOnline() && isAsked;
  });
}

/** Electron's default app, which loads an app from its folder, calls this last. @param {() => void} act */
function onceTheAppIsFound(act) {
  tryTo('scripts', 'app.setAppPath', () => {
    const app = /** @type {any} */ (electron.app);
    const { setAppPath } = app;
    app.setAppPath = (/** @type {string} */ path) => {
      app.setAppPath = setAppPath;
      app.setAppPath(path);
      act();
    };
    return Boolean(setAppPath);
  });
}

/**
 * No event tells of a window's `webPreferences` in time to change them. Electron reads this rare option of theirs before it
 * reads `preload`, and so finds our getter. If that order changes, the mutants of sandboxed preloads are `untried`.
 * @param {(preferences: Electron.WebPreferences) => void} change
 */
const beforePreloadIsRead = (change) => whenOptionIsRead('disableHtmlFullscreenWindowResize', change);

/**
 * No event tells of a new `BaseWindow`, and no method says whether a window has a frame. Its options are not known if they
 * set this rare one themselves.
 * @param {(window: Electron.BaseWindow, options: Electron.BaseWindowConstructorOptions) => void} see
 */
function seeNewWindows(see) {
  let latest = {};
  whenOptionIsRead('enableLargerThanScreen', (options) => { latest = options; });
  tryTo('windows', 'BaseWindow._init', () => {
    const prototype = /** @type {any} */ (electron.BaseWindow.prototype);
    const { _init: init } = prototype;
    prototype._init = function _init() {
      see(this, latest);
      latest = {};
      return init.call(this);
    };
    return Boolean(init);
  });
}

/** @param {string} option @param {(options: any) => void} see Gets each object that is asked for the option, and lacks it. */
function whenOptionIsRead(option, see) {
  Object.defineProperty(Object.prototype, option, {
    configurable: true,
    get() { see(this); return undefined; },
    set(value) { Object.defineProperty(this, option, { value, writable: true, enumerable: true, configurable: true }); },
  });
}

module.exports = { keepPageDialogsClosed, constructTrays, answerNetOnline, onceTheAppIsFound, beforePreloadIsRead, seeNewWindows };
