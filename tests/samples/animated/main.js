const { app, BrowserWindow, ipcMain } = require('electron');

ipcMain.handle('load', () => new Promise((resolve) => { setTimeout(resolve, 100); }));
app.whenReady().then(() => new BrowserWindow({ width: 800, height: 600, webPreferences: { preload: `${__dirname}/preload.js` } }).loadFile('index.html'));
