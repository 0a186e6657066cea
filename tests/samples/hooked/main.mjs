// An ES module that takes each hooked part by its name. Its page calls them as `inMain(NAME)`.
import * as electron from 'electron';
import { app, BrowserWindow, clipboard, dialog, ipcMain, Menu, nativeImage, net, shell, Tray } from 'electron';
import { fileURLToPath } from 'node:url';

globalThis.spoil?.(electron);
let window;
const say = (text) => window.webContents.send('say', text);
const item = (label) => ({ label, click: () => say(label) });
const bar = (label) => Menu.buildFromTemplate([{ label: 'File', submenu: [item(label)] }]);
const HANDLERS = {
  user: () => 'the real user',
  popup: () => Menu.buildFromTemplate([item('Rename')]).popup({ window }),
  ask: async () => (await dialog.showMessageBox(window, { message: 'Sure?', buttons: ['Yes', 'No'] })).response,
  'own-bar': () => window.setMenu(bar('Own')),
  'same-bar-again': () => Menu.setApplicationMenu(Menu.getApplicationMenu()),
  print: () => window.webContents.print({ silent: true }),
  link: () => shell.openExternal('https://example.test/help'),
  tray: () => new Tray(nativeImage.createEmpty()).setContextMenu(Menu.buildFromTemplate([item('Open')])),
  online: () => [net.isOnline(), net.online].join(),
  copy: (_event, text) => clipboard.writeText(text),
  pasted: () => clipboard.readText(),
  'a-function': () => () => {},
};
for (const [name, handler] of Object.entries(HANDLERS)) ipcMain.handle(name, handler);

app.whenReady().then(() => {
  Menu.setApplicationMenu(bar('New'));
  window = new BrowserWindow({ webPreferences: { preload: fileURLToPath(new URL('preload.js', import.meta.url)) } });
  window.loadFile('index.html');
});
