// Stands in for tray icons, which would appear on the user's desktop.
'use strict';
const electron = require('electron');
const { EventEmitter } = require('node:events');
const { constructTrays } = require('../private.cjs');
const { inItsOwnTurn, report } = require('../runner.cjs');
const { replacePresent } = require('../wrapping.cjs');
const { demand, isObject, isText } = require('./arguments.cjs');
const { findItem, itemsOf, openBriefly } = require('./menus.cjs');

/** @typedef {{ tooltip: string, title: string, menu: Electron.Menu | null, popup: Electron.Menu | null, ignoresDoubleClicks: boolean, guid: string | null }} State */

const NO_KEYS = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false, triggeredByAccelerator: false };
const isMac = process.platform === 'darwin';
/** Each that is not destroyed, oldest first, with what the app has set. @type {Map<EventEmitter, State>} */
const trays = new Map();
const known = new WeakSet();
/** @type {() => void} */
let removeIcon;

const bounds = () => ({ x: 0, y: 0, width: 0, height: 0 }); // as on Linux
const isAnything = () => true;
/** @param {unknown} value */
const isMenu = (value) => value instanceof electron.Menu;
/** @param {any} value */
const isPoint = (value) => typeof value?.x === 'number' && typeof value.y === 'number';

/** @param {EventEmitter} tray @param {string | null} guid */
function add(tray, guid) {
  known.add(tray);
  trays.set(tray, { tooltip: '', title: '', menu: null, popup: null, ignoresDoubleClicks: false, guid });
  return tray;
}

/** One that Electron's own constructor made is taken over when it is first used. @param {EventEmitter} tray */
function isAlive(tray) {
  if (!known.has(tray)) removeIcon.call(add(tray, null));
  return trays.has(tray);
}

/** @param {EventEmitter} tray */
function stateOf(tray) {
  if (!isAlive(tray)) throw new Error('Tray is destroyed');
  return /** @type {State} */ (trays.get(tray));
}

/** @param {any[]} given */
function checkImage(given) {
  const [image] = demand(given, isAnything);
  if (image === null || (isText(image) && electron.nativeImage.createFromPath(image).isEmpty())) {
    throw new Error(`Failed to load image from path '${image ?? ''}'`);
  }
  if (!isText(image) && !image?.toPNG) throw new Error('Argument must be a file path or a NativeImage');
}

/** @param {any} options */
function checkTitleOptions(options) {
  if (!isObject(options)) throw new TypeError('setTitle options must be an object');
  if ('fontType' in options && !['monospaced', 'monospacedDigit'].includes(options.fontType)) {
    throw new TypeError("fontType must be one of 'monospaced' or 'monospacedDigit'");
  }
}

/** @param {Function} Tray @param {any[]} given @param {Function} Made */
function construct(Tray, given, Made) {
  if (!electron.app.isReady()) throw new Error('Cannot create Tray before app is ready');
  const [, guid = null] = given;
  const checksGuid = process.platform === 'win32' || 'getGUID' in Tray.prototype;
  if (checksGuid && given.length > 1 && !(isText(guid) && /^\{?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}?$/i.test(guid))) {
    throw new Error('Invalid GUID format - GUID must be a string');
  }
  checkImage(given);
  return add(Reflect.construct(EventEmitter, [], Made), guid);
}

/** @type {Record<string, (this: EventEmitter, ...given: any[]) => unknown>} */
const methods = {
  on(name, listener) { isAlive(this); return EventEmitter.prototype.on.call(this, name, listener); },
  destroy() { if (isAlive(this)) trays.delete(this); },
  isDestroyed() { return !isAlive(this); },
  setImage(...given) { stateOf(this); checkImage(given); },
  setPressedImage(...given) { stateOf(this); checkImage(given); },
  setToolTip(...given) { [stateOf(this).tooltip] = demand(given, isText); },
  setTitle(...given) {
    const [title, options] = demand(given, isText);
    if (isMac && given.length > 1) checkTitleOptions(options);
    stateOf(this).title = title;
  },
  getTitle() { const { title } = stateOf(this); return isMac ? title : ''; },
  setIgnoreDoubleClickEvents(...given) { stateOf(this).ignoresDoubleClicks = Boolean(demand(given, isAnything)[0]); },
  getIgnoreDoubleClickEvents() { return stateOf(this).ignoresDoubleClicks && isMac; },
  displayBalloon(...given) {
    const [options] = demand(given, isObject);
    stateOf(this);
    if (!isText(options.title) || !isText(options.content)) throw new Error("'title' and 'content' must be defined");
    if ('icon' in options) checkImage([options.icon]);
    report('notification', { title: options.title, body: options.content });
  },
  removeBalloon() { stateOf(this); },
  focus() { stateOf(this); },
  setContextMenu(...given) {
    const [menu] = demand(given, isAnything);
    const state = stateOf(this);
    if (menu !== null && !isMenu(menu)) throw new TypeError('Must pass Menu or null');
    state.menu = menu;
  },
  popUpContextMenu(...given) {
    const state = stateOf(this);
    const hasMenu = isMenu(given[0]);
    demand(given, ...(hasMenu ? [isMenu, isPoint] : [isPoint]).slice(0, given.length));
    state.popup = hasMenu ? given[0] : state.menu;
  },
  closeContextMenu() { stateOf(this).popup = null; },
  getBounds() { stateOf(this); return bounds(); },
  getGUID() { return stateOf(this).guid; },
};

function install() {
  constructTrays(construct);
  removeIcon = electron.Tray.prototype.destroy;
  replacePresent(electron.Tray.prototype, methods);
}

const calls = {
  trays: () => [...trays.values()].map(({ tooltip, title, menu, popup }) => ({ tooltip, title, items: itemsOf(popup ?? menu) })),
  /** @param {string[]} labels @param {number | null} nth */
  async useTray(labels, nth) {
    const chosen = nth === null && trays.size > 1 ? undefined : [...trays].at(nth ?? 0);
    if (!chosen) return { icons: trays.size };
    const [tray, state] = chosen;
    if (!labels.length) return inItsOwnTurn(() => tray.emit('click', NO_KEYS, bounds(), { x: 0, y: 0 }));
    // Some apps make their menu only when it is asked for.
    if (!state.popup && !state.menu) await inItsOwnTurn(() => tray.emit('right-click', NO_KEYS, bounds()));
    const menu = state.popup ?? state.menu;
    openBriefly(menu);
    const { item, ...problem } = findItem(menu, labels);
    if (!item) return problem;
    state.popup = null;
    return inItsOwnTurn(() => item.click(NO_KEYS, electron.BaseWindow.getFocusedWindow() ?? undefined, electron.webContents.getFocusedWebContents()));
  },
};
module.exports = { install, calls };
