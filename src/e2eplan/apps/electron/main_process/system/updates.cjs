// Nothing may replace the app under test, so checks for an update and its installers are only reported.
'use strict';
const electron = require('electron');
const fs = require('node:fs');
const path = require('node:path');
const { divertPrograms } = require('../../child_processes/programs.cjs');
const { demandText } = require('./arguments.cjs');
const { asked } = require('./machine.cjs');

/** @typedef {{ version: string, notes: string }} Update */

/** A real check would be enough: what it finds is downloaded, and installed at the next start. @param {Update | null} update */
function replaceAutoUpdater(update) {
  const { app, autoUpdater } = electron;
  /** @type {string | null} */
  let feed = null;
  let isDownloaded = false;
  autoUpdater.setFeedURL = (given) => { feed = demandText(given.url ?? given); };
  autoUpdater.getFeedURL = () => feed ?? '';
  autoUpdater.checkForUpdates = () => {
    asked('updates', { action: 'check', url: feed });
    /** @param {string} name @param {unknown[]} given */
    const emit = (name, ...given) => setImmediate(() => autoUpdater.emit(name, ...given));
    if (update && !feed) return void emit('error', new Error('Update URL is not set'));
    emit('checking-for-update');
    emit(update ? 'update-available' : 'update-not-available');
    if (!update) return;
    setImmediate(() => { isDownloaded = true; });
    emit('update-downloaded', { preventDefault() {} }, update.notes, update.version, new Date(), feed);
  };
  autoUpdater.quitAndInstall = () => {
    if (update && !isDownloaded) return void autoUpdater.emit('error', new Error("No update available, can't quit and install"));
    asked('updates', { action: 'install', url: feed });
    if (update) return;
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

/** @param {{ sandbox: string, folder: string, update: Update | null }} settings */
function install({ sandbox, folder, update }) {
  replaceAutoUpdater(update);
  keepFromInstalling(sandbox, folder);
}

module.exports = { install };
