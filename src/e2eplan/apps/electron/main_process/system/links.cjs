// Links and notifications are reported, and stay off the user's desktop.
'use strict';
const electron = require('electron');
const { existsSync } = require('node:fs');
const { answerEcho, demandEchoes } = require('../echo.cjs');
const { report } = require('../runner.cjs');
const { demandText } = require('./arguments.cjs');

/** @param {string} url */
const open = (url) => report('opened', { url: demandText(url) });

/** @template Result @param {(url: string) => Result} act @returns {(url: string) => Result} */
const echoing = (act) => (url) => { answerEcho(url); return act(url); };

/** @param {string | null} inChildren On Windows, the script that catches the links that programs open. */
function install(inChildren) {
  const { app, Notification, shell } = electron;
  shell.openExternal = echoing(async (url) => open(url));
  shell.openPath = echoing(async (url) => { open(url); return existsSync(url) ? '' : 'Failed to open path'; });
  shell.showItemInFolder = echoing(open);
  app.on('web-contents-created', (_event, contents) => contents.ipc.on('e2e:opened', (_message, url) => report('opened', { url })));
  if (inChildren) require(inChildren);

  Notification.isSupported = () => true;
  Notification.prototype.show = function show() {
    answerEcho(this);
    report('notification', { title: this.title, body: this.body });
    setImmediate(() => this.emit('show', {}));
  };
  demandEchoes({
    'shell.openExternal': (echo) => electron.shell.openExternal(echo),
    'shell.openPath': (echo) => electron.shell.openPath(echo),
    'shell.showItemInFolder': (echo) => electron.shell.showItemInFolder(echo),
    'Notification.show': (echo) => electron.Notification.prototype.show.call(echo),
  });
}

module.exports = { install };
