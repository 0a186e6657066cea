// An app that uses each way to send an IPC message. `heard` lists what its own handlers were given.
const { app, BrowserWindow, ipcMain } = require('electron');

globalThis.heard = [];
ipcMain.handle('user', () => { heard.push('user'); return 'the real user'; });
ipcMain.handle('echo', (_event, value) => value);
ipcMain.handle('broken', () => { throw new TypeError('no disk'); });
ipcMain.handle('greet', () => 'not stubbed');
ipcMain.handle('double', () => 'not stubbed');
ipcMain.on('double', (event) => { event.returnValue = 'not stubbed'; });
ipcMain.on('note', (event, text) => { heard.push(text); event.reply('noted', text); });
ipcMain.on('sum', (event, one, other) => { event.returnValue = one + other; });
ipcMain.on('port', (event) => event.senderFrame.postMessage('ports', event.ports.length));
app.whenReady().then(() => {
  globalThis.window = new BrowserWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } });
  window.webContents.ipc.handle('own', () => 'of this window');
  window.loadFile('index.html');
});
