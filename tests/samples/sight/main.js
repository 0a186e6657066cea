// A window with no frame, and the ways to hide or cover it. A plan calls these globals in the main process.
const { app, BrowserWindow, Menu, WebContentsView, dialog } = require('electron');
const { setTimeout: wait } = require('node:timers/promises');

const page = (title, colour = 'white') => `data:text/html,<title>${title}</title><body bgcolor=${colour}><button data-testid=go>${title}</button>`;
const heard = [];

async function openMain() {
  const main = new BrowserWindow({ x: 0, y: 0, width: 900, height: 700, frame: false, webPreferences: { webviewTag: true } });
  const view = new WebContentsView();
  main.webContents.on('before-input-event', (event, { type, key }) => {
    if (type === 'keyDown' && /^F[67]$/.test(key)) heard.push(key);
    if (key === 'F7') event.preventDefault();
  });
  Object.assign(globalThis, {
    main, view, heard, dialog,
    openOther: () => (globalThis.other = new BrowserWindow({ backgroundColor: 'navy' })).loadURL('data:text/html,<title>Other</title><p data-testid=alarm style=color:white>Failed'),
    async showView(bounds) {
      main.contentView.addChildView(view);
      view.setBounds(bounds);
      if (!view.webContents.getURL()) await view.webContents.loadURL(page('Panel', 'red'));
    },
    openModal: () => (globalThis.modal = new BrowserWindow({ parent: main, modal: true })).loadURL(page('Modal')),
    openFramed: () => new BrowserWindow({ title: 'Framed' }).loadFile('index.html', { hash: 'framed' }),
  });
  await main.loadFile('index.html');
}

app.whenReady().then(async () => {
  const item = (accelerator) => ({ label: accelerator, accelerator, click: () => heard.push(`menu ${accelerator}`) });
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'Keys', submenu: ['F6', 'F7', 'F8', 'CmdOrCtrl+D'].map(item) }]));
  if (!process.env.SPLASH) return openMain();
  const splash = new BrowserWindow({ width: 300, height: 200, frame: false });
  await splash.loadURL('data:text/html,<p data-testid=loading>Loading');
  await wait(2500);
  await openMain();
  return splash.close();
});
