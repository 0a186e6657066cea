// What the app asks of the Dock, the taskbar's jump list and the launcher's badge is only reported.
'use strict';
const { app } = require('electron');
const { replacePresent } = require('../wrapping.cjs');
const { asked } = require('./machine.cjs');
const { itemsOf } = require('./menus.cjs');

/** @param {string} action @param {unknown} value */
const note = (action, value = null) => asked('launcher', { action, value });

/** @param {Electron.Dock} dock */
function replaceDock(dock) {
  let [badge, isVisible, bounces] = ['', true, 0];
  /** @type {Electron.Menu | null} */
  let menu = null;
  dock.setBadge = (text) => note('badge', badge = text);
  dock.getBadge = () => badge;
  dock.setMenu = (given) => note('menu', itemsOf(menu = given));
  dock.getMenu = () => menu;
  dock.hide = () => { isVisible = false; note('hide'); };
  dock.show = async () => { isVisible = true; note('show'); };
  dock.isVisible = () => isVisible;
  dock.bounce = (type = 'informational') => { note('bounce', type); return ++bounces; };
  dock.cancelBounce = () => {};
  dock.setIcon = () => note('icon');
  dock.downloadFinished = (file) => note('download', file);
}

function install() {
  let count = 0;
  app.setBadgeCount = (given) => { count = given ?? 0; note('badge', given); return true; };
  app.getBadgeCount = () => count;
  Reflect.defineProperty(app, 'badgeCount', { get: () => app.getBadgeCount(), set: (given) => { app.setBadgeCount(given); } });
  if (app.dock) replaceDock(app.dock);
  replacePresent(app, {
    setJumpList(/** @type {unknown} */ categories) { note('jump_list', categories); return 'ok'; },
    setUserTasks(/** @type {unknown} */ items) { note('jump_list', [{ type: 'tasks', items }]); return true; },
    moveToApplicationsFolder() { note('move_to_applications'); return false; },
  });
}

module.exports = { install };
