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
 * electron-updater has a program install what it has downloaded into a folder `pending`, beside a note about that.
 * @param {string} line @param {string} sandbox
 */
function installsADownload(line, sandbox) {
  const folders = line.split(sandbox).slice(1).map((rest) => rest.replaceAll('\\ ', ' ').match(/^.*?[/\\]pending(?=[/\\])/)?.[0]);
  const asksForItsSignature = /Get-AuthenticodeSignature/i.test(line);
  return !asksForItsSignature && folders.some((folder) => folder && fs.existsSync(path.join(sandbox + folder, 'update-info.json')));
}

/** An AppImage is deleted, replaced by the download, and run. @param {string} sandbox @param {string} folder */
function keepFromInstalling(sandbox, folder) {
  let installing = ''; // the last command that would have installed; if it is `mv`, it ends with the new program
  if (process.env.APPIMAGE) {
    fs.mkdirSync(folder, { recursive: true });
    process.env.APPIMAGE = path.join(folder, path.basename(process.env.APPIMAGE));
    fs.writeFileSync(process.env.APPIMAGE, '');
  }
  divertPrograms((line) => {
    if (!installsADownload(line, sandbox)) return installing.endsWith(` ${line.trim()}`);
    asked('updates', { action: 'install', url: null });
    installing = line;
    return true;
  });
}

/** @param {{ sandbox: string, folder: string }} settings */
function install({ sandbox, folder }) {
  replaceAutoUpdater();
  keepFromInstalling(sandbox, folder);
}

module.exports = { install };
