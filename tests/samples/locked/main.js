// An app that follows Electron's security checklist, and serves its page from a scheme of its own.
const { app, BrowserWindow, net, protocol, session, shell } = require('electron');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

if (app.commandLine.hasSwitch('remote-debugging-port')) app.exit(7);
app.commandLine.removeSwitch('remote-debugging-port');
protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true } }]);

app.whenReady().then(() => {
  protocol.handle('app', ({ url }) => net.fetch(pathToFileURL(path.join(__dirname, new URL(url).pathname)).href));
  session.defaultSession.setPreloads([path.join(__dirname, 'preload.js')]);
  const window = new BrowserWindow({ show: false, webPreferences: { sandbox: false } });
  if (!process.env.HIDDEN) window.once('ready-to-show', () => window.show());
  window.webContents.on('will-navigate', (event) => {
    if (event.url.includes('inside')) return;
    event.preventDefault();
    shell.openExternal(event.url);
  });
  window.loadURL('app://desk/index.html');
});
