// An app that runs a function of its own in each kind of world. A case's button says which.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { app, BrowserWindow, ipcMain, utilityProcess } from 'electron';
import helper from './helper.cjs';

const here = (name) => join(import.meta.dirname, name);

async function open(page, sandbox) {
  const window = new BrowserWindow({ webPreferences: { preload: here(sandbox ? 'sandboxed.js' : 'preload.js'), sandbox } });
  await window.loadFile(here(page));
  return window;
}

const actions = {
  async closed() {
    const window = await open('second.html', false);
    await window.webContents.executeJavaScript('beforeClosing()');
    window.close();
    await once(window, 'closed');
  },
  async destroyed() {
    (await open('doomed.html', true)).destroy();
  },
  async children() {
    const script = here('child.cjs');
    await Promise.all([
      once(new Worker(script, { argv: ['thread'] }), 'exit'),
      once(fork(script, ['forked'], { env: { ELECTRON_RUN_AS_NODE: '1' } }), 'exit'),
      once(utilityProcess.fork(script, ['utility']), 'message'),
    ]);
  },
  relaunch() {
    helper.beforeRelaunch();
    app.relaunch();
    app.quit();
  },
};

ipcMain.handle('act', (_event, name) => actions[name]());
app.on('quit', function onQuit() {});
app.whenReady().then(() => open('index.html', true));
