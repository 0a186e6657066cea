// Keeps global shortcuts from the user's keyboard, and lets the runner press them.
'use strict';
const electron = require('electron');
const { inItsOwnTurn } = require('../runner.cjs');
const { inSomeVersions } = require('../wrapping.cjs');
const { demand } = require('./arguments.cjs');
const { readKeys } = require('./keyboard.cjs');

/** @type {Map<string, () => void>} */
const registered = new Map();

/** @param {unknown} accelerator */
const nameOf = (accelerator) => JSON.stringify(readKeys(accelerator) ?? accelerator);
/** @param {unknown} value */
const isFunction = (value) => typeof value === 'function';

/** @param {any[]} given One accelerator or several, and the callback. */
function register([accelerators, callback]) {
  if (!electron.app.isReady()) throw new Error('globalShortcut cannot be used before the app is ready');
  const names = [accelerators].flat().map(nameOf);
  if (new Set(names).size < names.length || names.some((name) => registered.has(name))) return false;
  for (const name of names) registered.set(name, callback);
  return true;
}

function install() {
  const { globalShortcut } = electron;
  const { isRegistered, unregisterAll } = globalShortcut;
  /** @param {string} value */
  function isAccelerator(value) {
    try { isRegistered.call(globalShortcut, value); } catch { return false; } // it throws for what Electron cannot read
    return true;
  }
  /** @param {unknown} value */
  const areAccelerators = (value) => Array.isArray(value) && value.every(isAccelerator);
  /** @param {unknown[]} given */
  const nameIn = (given) => nameOf(demand(given, isAccelerator)[0]);
  const demandStarted = () => unregisterAll.call(globalShortcut); // it has nothing to remove, but throws if called too early
  globalShortcut.registerAll = (...given) => register(demand(given, areAccelerators, isFunction));
  globalShortcut.register = (...given) => register(demand(given, isAccelerator, isFunction));
  globalShortcut.isRegistered = (...given) => registered.has(nameIn(given));
  globalShortcut.unregister = (...given) => { demandStarted(); registered.delete(nameIn(given)); };
  globalShortcut.unregisterAll = () => { demandStarted(); registered.clear(); };
}

const calls = {
  /** Says whether a global shortcut took the keys. @param {string} accelerator */
  async pressGlobally(accelerator) {
    const callback = !inSomeVersions(electron.globalShortcut).isSuspended?.() && registered.get(nameOf(accelerator));
    if (callback) await inItsOwnTurn(callback);
    return Boolean(callback);
  },
};
module.exports = { install, calls };
