const { app, BrowserWindow, ipcMain } = require('electron');
const { writeFileSync } = require('node:fs');

ipcMain.once('ready', () => {});
app.on('window-all-closed', () => process.env.RESIDENT || app.quit());
app.whenReady().then(() => {
  const window = new BrowserWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } });
  app.on('before-quit', () => (process.env.RESIDENT || !window.isDestroyed()) && writeFileSync('state.txt', 'kept'));
  window.loadFile('index.html');
});
