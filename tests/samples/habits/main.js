// The test page in Electron, with the habits that tests/samples/app lacks. HABIT turns one on.
const { app, BaseWindow, BrowserWindow, Menu, WebContentsView, dialog } = require('electron');
const fs = require('node:fs');
const path = require('node:path');

const habit = process.env.HABIT;
const page = path.join(__dirname, '..', 'pages', 'index.html');
const starts = path.join(app.getPath('userData'), 'starts');
fs.appendFileSync(starts, 'x');
globalThis.starts = fs.readFileSync(starts).length;

if (habit === 'relaunches' && globalThis.starts === 1) { app.relaunch(); app.exit(0); }
// On a busy machine the inspector may not get to send its last messages. This one never does.
if (habit === 'relaunches-unheard' && globalThis.starts === 1) { require('node:inspector').close(); app.relaunch(); app.exit(0); }
if (!app.requestSingleInstanceLock()) app.exit(9);
if (habit === 'cancels-quit') app.on('before-quit', (event) => event.preventDefault());
if (habit === 'throws-at-start') throw new Error('no settings');
if (habit === 'emits-at-start') process.emit('uncaughtException', new Error('no settings')); // as for a packaged ES module
app.on('will-quit', () => fs.writeFileSync(path.join(app.getPath('userData'), 'farewell'), 'bye'));

app.whenReady().then(async () => {
  if (habit === 'asks-at-start') dialog.showMessageBoxSync({ message: 'Accept the terms?', buttons: ['No', 'Yes'] });
  if (habit === 'late') await new Promise((resolve) => { setTimeout(resolve, 1500); });
  if (habit === 'hidden-first') await new BrowserWindow({ show: false }).loadFile(page.replace('index', 'other'));
  if (habit === 'base-window') {
    const view = new WebContentsView();
    new BaseWindow({ width: 900, height: 800 }).setContentView(view);
    return view.webContents.loadFile(page);
  }
  const webPreferences = { preload: path.join(__dirname, 'preload.js'), sandbox: false, webviewTag: true };
  const main = new BrowserWindow({ width: 900, height: 800, webPreferences });
  const say = (text) => () => main.webContents.executeJavaScript(`say('${text}')`);
  const items = [{ label: '&Rename', click: say('renamed') }, { label: 'Delete', enabled: false }];
  main.webContents.on('context-menu', () => Menu.buildFromTemplate(items).popup());
  return main.loadFile(page);
});
