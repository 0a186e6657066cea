const { app, BrowserWindow, Menu, dialog, ipcMain, shell } = require('electron');

const open = () => new BrowserWindow({ width: 500, height: 400, webPreferences: { nodeIntegration: true, contextIsolation: false } }).loadFile('index.html');
app.whenReady().then(open);

ipcMain.handle('greet', () => 'real');
ipcMain.handle('open', open);
ipcMain.handle('menu', () => Menu.buildFromTemplate([{ label: 'Cut' }]).popup());
ipcMain.handle('ask', () => dialog.showMessageBox({ message: 'Sure?', buttons: ['Yes', 'No'] }));
ipcMain.handle('work', async () => {
  console.log('main worked');
  await shell.openExternal('https://example.test/');
  await fetch(`${process.env.API}/main`);
});
