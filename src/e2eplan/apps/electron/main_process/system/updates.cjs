// Nothing may replace the app under test, so checks for an update and its installers are only reported.
'use strict';
const electron = require('electron');
const fs = require('node:fs');
const path = require('node:path');
const { divertPrograms } = require('../../child_processes/programs.cjs');
const { demandText } = require('./arguments.cjs');
const { asked } = require('./machine.cjs');

// A check alone would be enough: what it finds is downloaded, and installed at the next start.
function replaceAutoUpdater() {
  const { app, autoUpdater } = electron;
  /** @type {string | null} */
  let feed = null;
  autoUpdater.setFeedURL = (given) => { feed = demandText(given.url ?? given); };
  autoUpdater.getFeedURL = () => feed ?? '';
  autoUpdater.checkForUpdates = () => {
    asked('updates', { action: 'check', url: feed });
    setImmediate(() => ['checking-for-update', 'update-not-available'].forEach((name) => autoUpdater.emit(name)));
  };
  autoUpdater.quitAndInstall = () => {
    asked('updates', { action: 'install', url: feed });
    autoUpdater.emit('before-quit-for-update');
    app.quit();
  };
}

/**
 * electron-updater runs what it has downloaded into a folder `pending` of the home, and first deletes the running AppImage.
 * @param {string} home @param {string} folder
 */
function keepFromInstalling(home, folder) {
  const images = path.join(folder, 'app-image');
  if (process.env.APPIMAGE) {
    fs.mkdirSync(images, { recursive: true });
    process.env.APPIMAGE = path.join(images, path.basename(process.env.APPIMAGE));
    fs.writeFileSync(process.env.APPIMAGE, '');
  }
  divertPrograms((line) => {
    // PowerShell is asked for the download's signature, which installs nothing.
    const isInstaller = line.includes(home) && /-updater[/\\]pending[/\\]/.test(line) && !/Get-AuthenticodeSignature/i.test(line);
    if (isInstaller) asked('updates', { action: 'install', url: null });
    return isInstaller || line.startsWith(images);
  });
}

/** @param {{ home: string, folder: string }} settings */
function install({ home, folder }) {
  replaceAutoUpdater();
  keepFromInstalling(home, folder);
}

module.exports = { install };
