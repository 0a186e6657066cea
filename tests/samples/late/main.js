// Each action says "done" at once, and goes on afterwards.
const { app, BrowserWindow, dialog, ipcMain } = require('electron');
const { rm } = require('node:fs/promises');
const { setTimeout: wait } = require('node:timers/promises');

ipcMain.handle('save', async () => { await wait(2500); throw new Error('the disk is full'); });
ipcMain.handle('discard', () => { setTimeout(() => rm('keep.txt'), 300); });
ipcMain.handle('approve', () => new Promise(() => {}));
ipcMain.handle('spawn', ({ sender }, code) => {
  const child = require('node:child_process').spawn(process.execPath, ['-e', code], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
  child.stdout.on('data', () => sender.send('output'));
});
ipcMain.handle('sync', () => dialog.showErrorBox('Sync failed', 'No network'));
setInterval(() => {}, 200);

app.whenReady().then(() => {
  new BrowserWindow({ webPreferences: { preload: `${__dirname}/preload.js` } }).loadFile('index.html', { hash: process.env.AT_LAUNCH });
});
