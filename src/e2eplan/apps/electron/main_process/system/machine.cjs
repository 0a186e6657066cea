// What would change the user's machine is reported, and kept inside the sandbox.
'use strict';
const electron = require('electron');
const fs = require('node:fs');
const path = require('node:path');
const { report } = require('../runner.cjs');
const { replacePresent } = require('../wrapping.cjs');
const { demandText } = require('./arguments.cjs');

/** What the system would remember, so that the app finds it again after a restart. @typedef {{ login: boolean, schemes: string[], recent: string[] }} Remembered */

const { app } = electron;
let folder = '';

/** @param {string} list @param {unknown} entry */
const asked = (list, entry) => report('asked', { list, entry });
/** @param {string[]} list @param {string} item */
const without = (list, item) => list.filter((other) => other !== item);

/** @returns {Remembered} */
function recall() {
  const file = path.join(folder, 'settings.json');
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : { login: false, schemes: [], recent: [] };
}

/** @param {Partial<Remembered>} changes */
function remember(changes) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'settings.json'), JSON.stringify({ ...recall(), ...changes }));
}

/** @param {string} sandbox */
function replaceTrash(sandbox) {
  const { shell } = electron;
  shell.trashItem = async (given) => {
    const item = path.resolve(demandText(given));
    if (!fs.lstatSync(item, { throwIfNoEntry: false })) throw new Error('Failed to move item to trash');
    asked('trashed', given);
    // The sandbox is deleted in the end, and with it would go a file that the user could have taken out of the trash.
    if (!(fs.realpathSync(path.dirname(item)) + path.sep).startsWith(sandbox + path.sep)) return report('not-trashed', { path: item });
    fs.mkdirSync(folder, { recursive: true });
    return fs.renameSync(item, path.join(fs.mkdtempSync(path.join(folder, 'trash-')), path.basename(item)));
  };
  app.on('web-contents-created', (_event, contents) => contents.ipc.handle('e2e:trash', (_message, item) => shell.trashItem(item)));
}

function replaceLoginItems() {
  const { getLoginItemSettings } = app;
  app.setLoginItemSettings = (settings) => {
    const login = Boolean(settings.openAtLogin);
    asked('login_items', { open_at_login: login, args: settings.args ?? [] });
    remember({ login });
  };
  app.getLoginItemSettings = (...given) => ({ ...getLoginItemSettings.apply(app, given), openAtLogin: process.platform !== 'linux' && recall().login });
}

function replaceProtocolClients() {
  /** @param {string} action @returns {(scheme: string) => boolean} */
  const changeScheme = (action) => (scheme) => {
    const { schemes } = recall();
    if (!demandText(scheme)) return false;
    asked('protocols', { action, scheme });
    remember({ schemes: [...without(schemes, scheme), ...action === 'register' ? [scheme] : []] });
    return action === 'register' || schemes.includes(scheme);
  };
  app.setAsDefaultProtocolClient = changeScheme('register');
  app.removeAsDefaultProtocolClient = changeScheme('remove');
  app.isDefaultProtocolClient = (scheme) => recall().schemes.includes(demandText(scheme));
}

function replaceRecentDocuments() {
  app.addRecentDocument = (document) => {
    asked('recent_documents', { action: 'add', path: demandText(document) });
    remember({ recent: [document, ...without(recall().recent, document)] });
  };
  app.clearRecentDocuments = () => {
    asked('recent_documents', { action: 'clear', path: null });
    remember({ recent: [] });
  };
  replacePresent(app, { getRecentDocuments: () => (process.platform === 'linux' ? [] : recall().recent) });
}

// The app's dumps are still written, into its user data.
function keepCrashReports() {
  const { crashReporter } = electron;
  const { start } = crashReporter;
  let uploads = false;
  crashReporter.start = (options) => {
    const { uploadToServer = true, submitURL } = options ?? {};
    if (uploadToServer && !submitURL) throw new Error('submitURL must be specified when uploadToServer is true');
    start.call(crashReporter, { ...options, uploadToServer: false, submitURL: '' });
    uploads = uploadToServer;
  };
  crashReporter.setUploadToServer = (wanted) => { uploads = wanted; };
  crashReporter.getUploadToServer = () => uploads;
}

/** @param {{ sandbox: string, folder: string }} settings */
function install(settings) {
  ({ folder } = settings);
  replaceTrash(settings.sandbox);
  replaceLoginItems();
  replaceProtocolClients();
  replaceRecentDocuments();
  keepCrashReports();
}

module.exports = { install, asked };
