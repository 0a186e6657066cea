const { app, BrowserWindow, Menu, clipboard, dialog, shell } = require('electron');

app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 600, height: 500 });
  const share = async () => {
    const { response } = await dialog.showMessageBox(window, { message: 'Share it?', buttons: ['No', 'Yes'] });
    clipboard.writeText(`answer ${response}`);
    shell.openExternal('https://example.test/share');
  };
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'File', submenu: [{ label: 'Share', click: share }] }]));
  console.log(process.env.GREETING);
  window.loadFile('index.html');
});
