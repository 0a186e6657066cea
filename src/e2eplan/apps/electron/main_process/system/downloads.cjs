// A download goes where the app or a `save` answer says, or else into the sandbox's Downloads.
'use strict';
const { app } = require('electron');
const { mkdirSync } = require('node:fs');
const path = require('node:path');
const { report } = require('../runner.cjs');
const { intercept } = require('../wrapping.cjs');
const { askNow, isArmed } = require('./answers.cjs');

/** @param {Electron.DownloadItem} item @param {string} folder */
function download(item, folder) {
  const name = item.getFilename();
  const url = item.getURL().slice(0, 2000);
  /** @param {string} state */
  const done = (state) => report('download', { url, name, path: item.getSavePath() || null, state });
  if (item.getState() === 'cancelled') return done('cancelled');
  item.once('done', (_event, state) => done(state));
  if (item.getSavePath()) return undefined;
  const chosen = isArmed('save') ? askNow('save', { defaultPath: item.getSaveDialogOptions().defaultPath || name }).answer : path.join(folder, name);
  if (!chosen) return item.cancel();
  mkdirSync(path.dirname(chosen), { recursive: true });
  return item.setSavePath(chosen);
}

/** @param {string} folder */
function install(folder) {
  app.on('session-created', (session) => intercept(session, (name, given, deliver) => {
    const isHeard = deliver(...given); // the app has its say first
    if (name === 'will-download' && !given[0].defaultPrevented) download(given[1], folder);
    return isHeard;
  }));
}

module.exports = { install };
