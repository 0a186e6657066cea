// How an app that is running hears that it was started again.
'use strict';
const electron = require('electron');
const path = require('node:path');
const { removeOurArguments } = require('../launch.cjs');
const { inItsOwnTurn } = require('../runner.cjs');

const { app } = electron;
const newEvent = () => ({ defaultPrevented: false, preventDefault() { this.defaultPrevented = true; } });

function install() {
  app.prependListener('second-instance', (/** @type {unknown} */ _event, /** @type {string[]} */ argv) => removeOurArguments(argv));
}

const calls = {
  holdsLock: () => app.hasSingleInstanceLock(),
  /** macOS starts no second process for a link or a file. Says whether the app was told in that way. @param {string[]} args @param {string} folder */
  async openAsMacOS(args, folder) {
    if (process.platform !== 'darwin' || args.some((argument) => argument.startsWith('-'))) return false;
    await inItsOwnTurn(() => {
      for (const argument of args) {
        if (/^[a-z][a-z\d+.-]+:/i.test(argument)) app.emit('open-url', newEvent(), argument);
        else app.emit('open-file', newEvent(), path.resolve(folder, argument));
      }
      if (!args.length) app.emit('activate', newEvent(), electron.BaseWindow.getAllWindows().some((it) => it.isVisible()));
    });
    return true;
  },
};
module.exports = { install, calls };
