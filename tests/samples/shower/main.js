const { app, BrowserWindow } = require('electron');

app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 900, height: 700, useContentSize: true, webPreferences: { webviewTag: true } });
  window.loadFile('index.html');
});
