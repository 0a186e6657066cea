// Prints an invoice, and offers to install an update.
const { app, autoUpdater, BrowserWindow } = require('electron');

app.whenReady().then(async () => {
  const window = new BrowserWindow({ webPreferences: { spellcheck: false } });
  await window.loadFile('index.html');
  globalThis.heard = [];
  for (const name of ['checking-for-update', 'update-available', 'update-not-available', 'error']) autoUpdater.on(name, () => heard.push(name));
  autoUpdater.on('update-downloaded', (_event, notes, name) => heard.push(`${name}: ${notes}`));
  globalThis.print = () => new Promise((done) => { window.webContents.print({ silent: true }, done); });
});
