// On the user's own desktop, the app does not ask for the keyboard, and believes that it has it whatever the user does.
'use strict';
const electron = require('electron');
const { firstContents, modalOver, ownerOf } = require('../windows.cjs');
const { intercept, replacePresent } = require('../wrapping.cjs');

/** When each window was last given the focus. One that was shown without it has 0. @type {WeakMap<Electron.BaseWindow, number>} */
const turns = new WeakMap();
/** @type {WeakMap<Electron.BaseWindow, Electron.WebContents>} */
const focusedPages = new WeakMap();
let turn = 0;
/** @type {Electron.BaseWindow | null} */
let told = null;

function focused() {
  const able = electron.BaseWindow.getAllWindows().filter((window) => !window.isDestroyed() && window.isVisible() && !window.isMinimized() && window.isFocusable());
  for (const window of able.sort((a, b) => a.id - b.id)) if (!turns.has(window)) turns.set(window, ++turn); // its constructor showed it
  const latest = able.filter((window) => turns.get(window)).sort((a, b) => Number(turns.get(a)) - Number(turns.get(b))).at(-1);
  return modalOver(latest) ?? latest ?? null;
}

const OURS = { preventDefault() {} };

function tellOfChange() {
  setImmediate(() => {
    const [was, now] = [told, focused()];
    told = now;
    if (was === now) return;
    if (was && !was.isDestroyed()) was.emit('blur', OURS);
    now?.emit('focus', OURS);
  });
}

/** @param {Electron.BaseWindow} window @param {boolean} wanted */
function setFocus(window, wanted) {
  focused(); // those that are older come first
  turns.set(window, wanted ? ++turn : 0);
  tellOfChange();
}

function replaceMethods() {
  const { BaseWindow, BrowserWindow, webContents } = electron;
  const { prototype } = BaseWindow;
  const { showInactive } = prototype;
  prototype.show = function show() { showInactive.call(this); setFocus(this, true); };
  prototype.showInactive = function showBehind() {
    if (!this.isVisible()) setFocus(this, false);
    showInactive.call(this);
  };
  prototype.focus = function focus() { if (this.isVisible()) setFocus(this, true); };
  prototype.blur = function blur() { setFocus(this, false); };
  prototype.isFocused = function isFocused() { return focused() === this; };
  BaseWindow.getFocusedWindow = focused;
  BrowserWindow.getFocusedWindow = () => BrowserWindow.getAllWindows().find((window) => window.isFocused()) ?? null;
  webContents.getFocusedWebContents = () => {
    const window = focused();
    const chosen = window && focusedPages.get(window);
    return chosen && !chosen.isDestroyed() ? chosen : (window && firstContents(window)) ?? null;
  };
}

/** @param {Electron.WebContents} contents */
function replaceMethodsOf(contents) {
  contents.isFocused = () => electron.webContents.getFocusedWebContents() === contents;
  contents.focus = () => {
    const window = ownerOf(contents.id);
    if (window) focusedPages.set(window, contents);
    window?.focus();
  };
}

/** @param {{ headed: boolean }} settings */
function install({ headed }) {
  const { app } = electron;
  replaceMethods();
  intercept(electron.BaseWindow.prototype, (name, given, deliver, window) => {
    if (['show', 'hide', 'minimize', 'restore', 'closed'].includes(name)) tellOfChange();
    if (given[0] === OURS || (name !== 'focus' && name !== 'blur')) return deliver(...given);
    if (name === 'focus' && headed) setFocus(window, true); // a person who watches has turned to it
    return false;
  });
  app.on('browser-window-created', tellOfChange);
  app.on('web-contents-created', (_event, contents) => contents.getType() === 'webview' || replaceMethodsOf(contents));
  app.focus = () => {};
  // macOS activates an app for each window that its constructor shows, unless that is prohibited.
  if (process.platform === 'darwin' && !headed) app.setActivationPolicy('prohibited');
  replacePresent(app, { setActivationPolicy() {}, isActive: () => true });
}

module.exports = { install };
