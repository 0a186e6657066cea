// `ask(way, url)` has another process or thread fetch an address, and gives the body or "failed".
const { app, BrowserWindow, utilityProcess } = require('electron');
const { execFile, fork } = require('node:child_process');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');
const { inAThread } = require('./get');

const script = path.join(__dirname, 'get.js');
const bare = { env: { PATH: process.env.PATH } };
const run = async (...command) => (await promisify(execFile)(command[0], command.slice(1), bare)).stdout;
const inAUtility = (...args) => new Promise((resolve) => { utilityProcess.fork(script, args, { env: {} }).once('message', resolve); });
let window;
const ways = {
  thread: (url) => inAThread(url),
  utility: inAUtility,
  'net-of-a-utility': (url) => inAUtility(url, 'net'),
  'thread-of-a-utility': (url) => inAUtility(url, 'plain'),
  preload: (url) => window.webContents.executeJavaScript(`get(${JSON.stringify(url)})`),
  fork: (url) => text(fork(script, [url], { silent: true }).stdout),
  child: (url) => run('node', script, url),
  grandchild: (url) => run('node', script, url, 'grandchild'),
  'thread-of-a-child': (url) => run('node', script, url, 'thread'),
  python: (url) => run('python3', '-c', 'import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode(), end="")', url),
  confined: async () => {
    const flag = parseInt((await run('node', '-v')).slice(1)) < 23 ? '--experimental-permission' : '--permission';
    return run('node', flag, '-e', 'process.stdout.write("ran")');
  },
};
globalThis.ask = (way, url) => ways[way](url);
app.whenReady().then(() => {
  window = new BrowserWindow({ webPreferences: { sandbox: false, spellcheck: false, preload: path.join(__dirname, 'preload.js') } });
  window.loadFile('index.html');
});
