// An app to which things happen on request: a plan calls these globals in the main process.
const { app, BrowserWindow, WebContentsView, utilityProcess } = require('electron');
const { once } = require('node:events');
const path = require('node:path');
const { Worker } = require('node:worker_threads');

const child = path.join(__dirname, 'child.js');
const page = (title) => `data:text/html,<title>${title}</title><button data-testid=go>${title}</button>`;
if (process.env.DENSITY) app.commandLine.appendSwitch('force-device-scale-factor', process.env.DENSITY);
app.on('window-all-closed', () => {});

app.whenReady().then(async () => {
  await new BrowserWindow({ show: false }).loadURL(page('Helper'));
  const main = new BrowserWindow({ width: 900, height: 700 });
  Object.assign(globalThis, {
    main,
    reject: () => { Promise.reject(new Error('no database')); },
    crashWorker: () => once(new Worker(child), 'error').then(([error]) => error.message),
    crashUtility: () => once(utilityProcess.fork(child), 'exit').then(([code]) => code),
    async endUtility() {
      const utility = utilityProcess.fork(child, ['stay']);
      await once(utility, 'spawn');
      utility.kill();
      await once(utility, 'exit');
    },
    loadNothing: () => new BrowserWindow({ show: false }).loadFile('missing.html').catch((error) => error.code),
    async preload(name) {
      const window = new BrowserWindow({ show: false, webPreferences: { preload: path.join(__dirname, name) } });
      await window.loadURL(page('Preloaded'));
    },
    openModal() {
      const modal = new BrowserWindow({ parent: main, modal: true });
      modal.removeMenu();
      return modal.loadURL(page('Modal'));
    },
    addTab(x) {
      const view = new WebContentsView();
      main.contentView.addChildView(view);
      view.setBounds({ x, y: 100, width: 200, height: 200 });
      return view.webContents.loadURL(page('Tab'));
    },
  });
  await main.loadFile('../pages/sight.html');
});
