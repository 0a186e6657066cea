// The manual's app with a sign-in. It asks a service at a fixed address, and keeps the session in its user data.
const { app, BrowserWindow, ipcMain } = require('electron');
const fs = require('node:fs');
const path = require('node:path');

const file = () => path.join(app.getPath('userData'), 'session.json');

ipcMain.handle('session', () => (fs.existsSync(file()) ? JSON.parse(fs.readFileSync(file(), 'utf8')) : null));
ipcMain.handle('sign-in', async (_event, password) => {
  const reply = await fetch('https://api.example.test/login', { method: 'POST', body: JSON.stringify({ password }) });
  if (!reply.ok) return null;
  const session = await reply.json();
  fs.writeFileSync(file(), JSON.stringify(session));
  return session;
});

app.whenReady().then(() => {
  new BrowserWindow({ webPreferences: { nodeIntegration: true, contextIsolation: false } }).loadFile('index.html');
});
