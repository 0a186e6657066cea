// An app with next to no test ids. Its page lists all that was done to it, so that two runs can be compared.
const { app, BrowserWindow, Menu, Tray, dialog, ipcMain, nativeImage } = require('electron');
const path = require('node:path');

let main;
const done = (text) => main.webContents.send('done', text);
const item = (label, more) => ({ label, click: () => done(`menu ${label}`), ...more });
function open(page, more) {
  const window = new BrowserWindow({ width: 1000, height: 720, ...more, webPreferences: { preload: path.join(__dirname, 'preload.js') } });
  window.loadFile(page);
  return window;
}
ipcMain.handle('open', async () => {
  const { filePaths } = await dialog.showOpenDialog({ properties: ['openFile', 'multiSelections'] });
  done(`open ${filePaths.map((file) => path.basename(file))}`);
});
ipcMain.handle('discard', () => {
  const chosen = dialog.showMessageBoxSync({ message: 'Save first?', buttons: ['Save', 'Discard'] });
  done(`discard ${chosen} ${path.basename(dialog.showSaveDialogSync({ defaultPath: 'a.txt' }))}`);
});
ipcMain.handle('popup', () => Menu.buildFromTemplate([item('Cut', { enabled: false }), { label: 'Sort', submenu: [item('By name')] }]).popup());
ipcMain.handle('settings', () => { open('inner.html', { parent: main, modal: true }); });
ipcMain.handle('fail', () => { dialog.showErrorBox('Sync failed', 'No network'); done('failed'); });
ipcMain.handle('tell', (_event, { text }) => done(text));
app.whenReady().then(() => {
  const about = async () => done(`about ${(await dialog.showMessageBox({ message: 'About', checkboxLabel: 'Again' })).checkboxChecked}`);
  Menu.setApplicationMenu(Menu.buildFromTemplate([
    { label: '&File', submenu: [item('New', { accelerator: 'CmdOrCtrl+N' }), item('About', { click: about })] },
  ]));
  new Tray(nativeImage.createEmpty()).setContextMenu(Menu.buildFromTemplate([item('Pause')]));
  main = open('index.html');
});
