// Runs in Electron's main process. Gives the app what a person's account has: the usual folders, and a keyring.
(require, _hooks, { home }) => {
  const electron = require('electron');
  const { app } = electron;
  const fs = require('node:fs');
  const path = require('node:path');

  const { getPath } = app;
  const folders = new Set();
  for (const name of ['Desktop', 'Documents', 'Downloads', 'Music', 'Pictures', 'Videos']) {
    // Linux takes them from the home's user-dirs.dirs, which a plan may have written. Windows takes the real account's.
    const key = name.toLowerCase();
    const folder = path.join(home, name);
    if (process.platform === 'linux' && ![home, folder].includes(getPath.call(app, key))) continue;
    folders.add(folder);
    app.setPath(key, folder);
  }
  if (process.platform === 'win32') {
    app.setPath('home', home);
    app.setPath('appData', process.env.APPDATA);
  }
  // Each is made when it is first asked for, so that the home of an app that uses none stays as it was.
  app.getPath = (...given) => {
    const found = getPath.apply(app, given);
    if (folders.has(found)) fs.mkdirSync(found, { recursive: true });
    return found;
  };

  // The sandbox has no keyring. With this, safeStorage uses a fixed key.
  if (process.platform === 'linux') {
    app.once('ready', () => {
      electron.safeStorage.setUsePlainTextEncryption(true);
      electron.safeStorage.setUsePlainTextEncryption = () => {}; // as it changes nothing for a person with a keyring
    });
  }
};
