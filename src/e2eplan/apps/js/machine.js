// Runs in Electron's main process. What would change the user's machine is reported, and kept inside the sandbox.
(require, { report, demandText }, { sandbox, machine }) => {
  const { app, autoUpdater, shell } = require('electron');
  const fs = require('node:fs');
  const path = require('node:path');
  const asked = (list, entry) => report('asked', { list, entry });

  // What the system would remember, so that the app finds it again after a restart.
  const file = path.join(machine, 'settings.json');
  const recall = () => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : { login: false, schemes: [], recent: [] });
  function remember(changes) {
    fs.mkdirSync(machine, { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ ...recall(), ...changes }));
  }
  const without = (list, item) => list.filter((other) => other !== item);

  shell.trashItem = async (given) => {
    const item = path.resolve(demandText(given));
    if (!fs.lstatSync(item, { throwIfNoEntry: false })) throw new Error('Failed to move item to trash');
    asked('trashed', given);
    // The sandbox is deleted in the end, and with it would go a file that the user could have taken out of the trash.
    if (!(fs.realpathSync(path.dirname(item)) + path.sep).startsWith(sandbox + path.sep)) return report('not-trashed', { path: item });
    fs.mkdirSync(machine, { recursive: true });
    return fs.renameSync(item, path.join(fs.mkdtempSync(path.join(machine, 'trash-')), path.basename(item)));
  };

  const hasLoginItems = process.platform !== 'linux';
  const { getLoginItemSettings } = app;
  app.setLoginItemSettings = (settings) => {
    const login = Boolean(settings.openAtLogin);
    asked('login_items', { open_at_login: login, args: settings.args ?? [] });
    remember({ login });
  };
  app.getLoginItemSettings = (...given) => ({ ...getLoginItemSettings.apply(app, given), openAtLogin: hasLoginItems && recall().login });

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

  app.addRecentDocument = (document) => {
    asked('recent_documents', { action: 'add', path: demandText(document) });
    remember({ recent: [document, ...without(recall().recent, document)] });
  };
  app.clearRecentDocuments = () => {
    asked('recent_documents', { action: 'clear', path: null });
    remember({ recent: [] });
  };
  if (app.getRecentDocuments) app.getRecentDocuments = () => (process.platform === 'linux' ? [] : recall().recent);

  // A check alone would be enough to replace the app: what it finds is downloaded, and installed at the next start.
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

  app.on('web-contents-created', (_event, contents) => {
    contents.ipc.handle('e2e:trash', (_message, item) => shell.trashItem(item));
    if (!contents._print) report('binding-gone', { names: ['webContents._print'] });
    contents._print = (settings, done) => {
      const { silent = false, deviceName: printer = null } = settings;
      asked('printed', { title: contents.getTitle(), url: contents.getURL().slice(0, 2000), silent, printer });
      if (done) setImmediate(done, true, '');
    };
  });
};
