// Each function named `in…` adds its word to the page, from a different kind of script.
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { app, BrowserWindow, ipcMain, protocol, utilityProcess } = require('electron');

const inMain = () => 'main';

protocol.registerSchemesAsPrivileged([{ scheme: 'own', privileges: { standard: true, secure: true } }]);
app.whenReady().then(async () => {
  const { inModule } = await import('./module.mjs');
  const [fromUtility] = await once(utilityProcess.fork(path.join(__dirname, 'utility.js'), [], { env: {} }), 'message');
  ipcMain.handle('words', () => [inMain(), inModule(), fromUtility]);
  protocol.handle('own', () => new Response(readFileSync(path.join(__dirname, 'own.js'))));
  const open = (page, preload, sandbox) =>
    new BrowserWindow({ webPreferences: { preload: path.join(__dirname, preload), sandbox } }).loadFile(page);
  await open('index.html', 'sandboxed.js', true);
  await open('other.html', 'preload.js', false);
});
