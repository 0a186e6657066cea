// An app that lives in the tray. `heard` lists what has reached it.
const { app, BrowserWindow, Menu, Tray, dialog, globalShortcut, nativeImage } = require('electron');

globalThis.heard = [];
globalThis.atStart = { stub: globalThis.stub, number: (1234.5).toLocaleString() };
const hear = (what) => () => heard.push(what);

function openWindow() {
  const window = new BrowserWindow();
  window.webContents.on('before-input-event', (event, { type, key, control }) => {
    if (type === 'keyDown' && control && !['Control', 'Shift'].includes(key)) heard.push(`before ${key}`);
    if (key === 'b') event.preventDefault();
  });
  window.loadFile('index.html');
}
async function ask(checkboxLabel) {
  const { response, checkboxChecked } = await dialog.showMessageBox({ message: 'Sure?', buttons: ['No', 'Yes'], checkboxLabel });
  heard.push([response, checkboxChecked]);
}

app.on('window-all-closed', () => {});
app.on('second-instance', (_event, argv, folder, data) => heard.push({ argv, folder, data }));
for (const name of ['open-url', 'open-file']) app.on(name, (_event, what) => heard.push(`${name} ${what}`));

if (process.env.NO_LOCK) app.whenReady().then(openWindow);
else if (!app.requestSingleInstanceLock({ last: process.argv.at(-1) })) {
  if (process.argv.includes('complain')) dialog.showErrorBox('Resident', 'Already running');
  app.quit();
} else app.whenReady().then(() => {
  const tray = new Tray(nativeImage.createEmpty());
  tray.setToolTip('Resident');
  tray.on('click', hear('icon'));
  tray.setContextMenu(Menu.buildFromTemplate([
    { label: '&Open', click: openWindow },
    { label: 'More', submenu: [{ label: 'Mute', type: 'checkbox' }, { label: 'Sync', enabled: false }] },
    { label: 'Ask', click: () => ask('Remember') },
    { label: 'Ask plainly', click: () => ask() },
  ]));
  const item = (key, more) => ({ label: key, accelerator: `Ctrl+${key}`, click: hear(`menu ${key}`), ...more });
  const submenu = [...['N', 'B', 'P', 'G', 'Plus'].map((key) => item(key)), item('D', { enabled: false }), { role: 'close' }, { role: 'quit' }];
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'Keys', submenu }]));
  globalShortcut.register('Control+G', hear('global'));
});
