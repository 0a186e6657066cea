// An app that goes wrong, or only seems to, on request: a plan calls these globals in the main process.
const { app, BrowserWindow, ipcMain, utilityProcess } = require('electron');
const { execFile, fork } = require('node:child_process');
const { once } = require('node:events');
const { readFile } = require('node:fs/promises');
const { createServer } = require('node:http');
const path = require('node:path');
const { setTimeout: wait } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');

const here = (name) => path.join(__dirname, name);
const child = here('child.js');
const open = (preferences) => new BrowserWindow({ show: false, webPreferences: preferences });
const server = createServer((request, response) => readFile(here(request.url.split('?')[0])).then(
  (text) => response.setHeader('content-type', request.url.includes('.js') ? 'text/javascript' : 'text/html').end(text),
  () => response.writeHead(404).end(),
)).listen(0, '127.0.0.1');

ipcMain.handle('save', () => require('./built/save.js').save());
Object.assign(globalThis, {
  origin: () => `http://127.0.0.1:${server.address().port}`,
  reject: () => { Promise.reject(new Error('no database')); },
  rejectMapped: () => { Promise.resolve().then(require('./built/save.js').save); },
  awaitLate() { const late = Promise.reject(new Error('awaited late')); return wait(50).then(() => late).catch(() => {}); },
  thread: () => once(new Worker(child, { argv: ['throw'] }), 'error'),
  forked: (how, options) => once(fork(child, [how], options), 'exit'),
  utility: (how) => once(utilityProcess.fork(child, [how]), 'exit'),
  command: () => once(execFile(process.execPath, [child, 'throw'], { env: { ELECTRON_RUN_AS_NODE: '1' } }), 'exit'),
  killOwn: () => Promise.all([fork, utilityProcess.fork].flatMap((start) => [(it) => it.kill(), (it) => process.kill(it.pid, 'SIGKILL')].map(async (kill) => {
    const started = start(child, ['stay']);
    await once(started, 'message');
    kill(started);
    await once(started, 'exit');
  }))),
  load: (url) => new Promise((resolve) => { const window = open(); window.loadURL(url); window.webContents.once('did-fail-load', () => resolve()); }),
  fallBack: () => new Promise((resolve) => {
    const window = open();
    window.loadURL('http://127.0.0.1:1/');
    window.webContents.once('did-fail-load', () => setImmediate(() => resolve(window.loadFile('index.html'))));
  }),
  preload: (name) => open({ preload: here(name) }).loadFile('index.html'),
  serve: () => main.loadURL(`${origin()}/index.html`),
});
app.on('will-quit', () => Promise.resolve().then(() => { if (process.env.LATE) throw new Error('a reply came late'); }));
app.whenReady().then(() => {
  globalThis.main = new BrowserWindow({ webPreferences: { webviewTag: true, preload: here('preload.js') } });
  main.loadFile('index.html');
});
