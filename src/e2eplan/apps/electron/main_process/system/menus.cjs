// Context menus are reported, and an item of any menu can be chosen.
'use strict';
const electron = require('electron');
const { answerEcho, demandEchoes } = require('../echo.cjs');
const { inItsOwnTurn, report } = require('../runner.cjs');
const { describeModal, modalOver, ownerOf } = require('../windows.cjs');
const { isObject, shownLabel } = require('./arguments.cjs');

/** @typedef {Electron.Menu | null | undefined} AnyMenu */

const isMac = process.platform === 'darwin';
/** @type {{ menu: Electron.Menu, window: Electron.BaseWindow, callback: unknown } | null} */
let popup = null;
/** Off macOS a window may have its own menu bar, until the app sets one for all. @type {WeakMap<object, { own: AnyMenu, apps: AnyMenu }>} */
let bars = new WeakMap();

/** @param {AnyMenu} menu */
const choices = (menu) => (menu?.items ?? []).filter((item) => item.visible && item.label);
/** @param {AnyMenu} menu */
const labelsOf = (menu) => choices(menu).map((item) => shownLabel(item.label));
/** @param {AnyMenu} menu @param {'menu-will-show' | 'menu-will-close'} name */
const tellMenu = (menu, name) => /** @type {NodeJS.EventEmitter | undefined} */ (/** @type {unknown} */ (menu))?.emit(name, {});

/** Apps bring a menu's items up to date as it opens. @param {AnyMenu} menu */
function openBriefly(menu) {
  tellMenu(menu, 'menu-will-show');
  setImmediate(() => setImmediate(() => tellMenu(menu, 'menu-will-close')));
}

/** @param {AnyMenu} menu @returns {object[]} */
const itemsOf = (menu) => choices(menu).map((item) => ({
  label: shownLabel(item.label), enabled: item.enabled, checked: item.checked, items: itemsOf(item.submenu),
}));

/** The item, or else why it cannot be chosen. @param {AnyMenu} menu @param {string[]} labels @returns {{ item?: Electron.MenuItem, [problem: string]: unknown }} */
function findItem(menu, [label, ...rest]) {
  const item = choices(menu).find((candidate) => shownLabel(candidate.label) === label);
  if (!item) return { lacks: label, has: labelsOf(menu) };
  if (!item.enabled) return { disabled: label };
  if (!rest.length) return item.submenu ? { opens: label } : { item };
  openBriefly(item.submenu);
  return findItem(item.submenu, rest);
}

function closePopup() {
  const { menu, callback } = popup ?? {};
  popup = null;
  if (menu) setImmediate(() => { tellMenu(menu, 'menu-will-close'); if (typeof callback === 'function') callback(); });
}

function replacePopups() {
  const { BaseWindow, Menu } = electron;
  Menu.prototype.popup = function open(options = {}) {
    answerEcho(options);
    if (!isObject(options)) throw new TypeError('Options must be an object');
    const all = BaseWindow.getAllWindows();
    const window = all.find((it) => it.id === options.window?.id) ?? BaseWindow.getFocusedWindow() ?? all[0];
    if (!window) throw new Error('Cannot open Menu without a BaseWindow present');
    closePopup();
    popup = { menu: this, window, callback: options.callback };
    tellMenu(this, 'menu-will-show');
    report('menu', { items: labelsOf(this) });
  };
  Menu.prototype.closePopup = function close(window) {
    if (popup?.menu === this && (!window || window.id === popup.window.id)) closePopup();
  };
}

function followBars() {
  const { BaseWindow: { prototype }, Menu } = electron;
  const { setMenu, removeMenu } = prototype;
  prototype.setMenu = function set(menu) {
    setMenu.call(this, menu);
    bars.set(this, { own: menu, apps: Menu.getApplicationMenu() });
  };
  prototype.removeMenu = function remove() {
    removeMenu.call(this);
    bars.set(this, { own: null, apps: Menu.getApplicationMenu() });
  };
  const { setApplicationMenu } = Menu;
  Menu.setApplicationMenu = (menu) => { setApplicationMenu.call(Menu, menu); bars = new WeakMap(); };
}

/** @param {Electron.BaseWindow | null | undefined} window */
function barOf(window) {
  const apps = electron.Menu.getApplicationMenu();
  const bar = window && bars.get(window);
  if (isMac) return apps;
  return bar && bar.apps === apps ? bar.own : window && apps; // `app.applicationMenu` can set one too
}

/** @param {number} id */
function windowWithBar(id) {
  const focused = electron.BaseWindow.getFocusedWindow();
  return focused && barOf(focused) ? focused : ownerOf(id);
}

function install() {
  replacePopups();
  followBars();
  demandEchoes({ 'Menu.popup': (echo) => electron.Menu.prototype.popup(echo) });
}

const calls = {
  closePopup,
  popupItems: () => itemsOf(popup?.menu),
  /** @param {number | null} id */
  barItems: (id) => itemsOf(barOf(id === null ? null : windowWithBar(id))),
  /** macOS's menu bar stays within reach, and so does one that the modal has too. @param {number} id */
  modalOverMenu(id) {
    if (popup || isMac) return null;
    const window = windowWithBar(id);
    const modal = modalOver(window);
    return barOf(modal) === barOf(window) ? null : describeModal(modal);
  },
  /** @param {string[]} labels @param {number} id */
  chooseMenu(labels, id) {
    const window = popup?.window ?? windowWithBar(id);
    const { item, ...problem } = findItem(popup?.menu ?? barOf(window), labels);
    if (!item) return problem;
    const focused = electron.BaseWindow.getFocusedWindow();
    const contents = electron.webContents.getFocusedWebContents() ?? electron.webContents.fromId(id);
    return inItsOwnTurn(() => {
      closePopup();
      item.click({}, isMac ? focused ?? window : window, contents);
    });
  },
};
module.exports = { install, findItem, itemsOf, openBriefly, calls };
