// An app with each kind of timer. Every one that fires is noted in `rang`, with the minute that its own process reads.
const { app, BrowserWindow, ipcMain } = require('electron');
const path = require('node:path');
const timers = require('node:timers');
const promises = require('node:timers/promises');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');

const MINUTE = 60_000;
globalThis.rang = [];
const ring = (name) => rang.push(`${name} ${new Date().getUTCMinutes()}`);
ipcMain.on('rang', (_event, name) => rang.push(name));

timers.setTimeout(ring, 3 * MINUTE, 'timers');
setTimeout(ring, MINUTE, 'global');
promises.setTimeout(5 * MINUTE).then(() => promisify(setTimeout)(2 * MINUTE)).then(() => ring('promises'));
AbortSignal.timeout(8 * MINUTE).onabort = () => ring('signal');
import('node:timers').then((module) => module.setTimeout(ring, 9 * MINUTE, 'import'));
clearTimeout(Number(setTimeout(ring, MINUTE, 'cleared')));
const code = `setTimeout(() => require('node:worker_threads').parentPort.postMessage(new Date().toISOString()), 4 * 60_000)`;
new Worker(code, { eval: true }).on('message', (time) => { globalThis.thread = time; }).unref();
globalThis.ticks = 0;
(async () => { for await (const one of promises.setInterval(MINUTE, 1)) ticks += one; })();

globalThis.open = (query) => new BrowserWindow({ webPreferences: { preload: path.join(__dirname, 'preload.js'), sandbox: !process.env.UNSANDBOXED } })
  .loadFile('index.html', { query });
app.whenReady().then(() => open({}));
