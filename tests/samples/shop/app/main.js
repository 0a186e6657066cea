// An app with no test ids. Each control has a fixed place, so that a test can point at it in a picture.
const { app, BrowserWindow, Menu, dialog, ipcMain } = require('electron');

app.whenReady().then(() => {
  const webPreferences = { nodeIntegration: true, contextIsolation: false };
  const main = new BrowserWindow({ width: 480, height: 300, useContentSize: true, autoHideMenuBar: true, webPreferences });
  const help = () => new BrowserWindow({ width: 300, height: 200 }).loadURL('data:text/html,<title>Help</title><h1>Ask us</h1>');
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'Shop', submenu: [{ label: 'Help', click: help }] }]));
  ipcMain.handle('confirm', () => dialog.showMessageBox(main, { message: 'Order now?', buttons: ['Wait', 'Order'] }));
  ipcMain.handle('order', (_event, order) => fetch(`${process.env.API}/orders`, { method: 'POST', body: order }).then((reply) => reply.text()));
  ipcMain.handle('crash', () => process.kill(process.pid, 'SIGKILL'));
  main.loadFile('index.html');
});
