// Gives the app the usual folders of a person's account, inside the sandbox's home.
'use strict';
const { app } = require('electron');
const { mkdirSync } = require('node:fs');
const path = require('node:path');

/** @param {string} home */
function install(home) {
  const { getPath } = app;
  const folders = new Set();
  for (const key of /** @type {const} */ (['desktop', 'documents', 'downloads', 'music', 'pictures', 'videos'])) {
    // Linux takes them from the home's user-dirs.dirs, which a plan may have written. Windows takes the real account's.
    const folder = path.join(home, key[0].toUpperCase() + key.slice(1));
    if (process.platform === 'linux' && ![home, folder].includes(getPath.call(app, key))) continue;
    folders.add(folder);
    app.setPath(key, folder);
  }
  if (process.platform === 'win32') {
    app.setPath('home', home);
    app.setPath('appData', String(process.env.APPDATA));
  }
  // Each is made when it is first asked for, so that the home of an app that uses none stays as it was.
  app.getPath = (...given) => {
    const found = getPath.apply(app, given);
    if (folders.has(found)) mkdirSync(found, { recursive: true });
    return found;
  };
}

module.exports = { install };
