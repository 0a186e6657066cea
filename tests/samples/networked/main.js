// `ask(way, url)` fetches an address in each way that an app might, and gives the body or "failed".
const { app, BrowserWindow, net, session, utilityProcess } = require('electron');
const { execFile } = require('node:child_process');
const path = require('node:path');
const { promisify } = require('node:util');
const { text } = require('node:stream/consumers');

const moduleFor = (url) => require(url.startsWith('https') ? 'node:https' : 'node:http');
const get = (url, options) => new Promise((resolve, reject) => {
  moduleFor(url).get(url, options, (reply) => resolve(text(reply))).on('error', reject);
});
const python = 'import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode(), end="")';
const ways = {
  fetch: async (url) => (await fetch(url)).text(),
  net: async (url) => (await net.fetch(url)).text(),
  partition: async (url) => {
    const its = session.fromPartition('other');
    await its.setProxy({ mode: 'direct' });
    return (await its.fetch(url)).text();
  },
  node: (url) => get(url, {}),
  agent: (url) => get(url, { agent: new (moduleFor(url).Agent)({ keepAlive: true }) }),
  // As axios does, it takes a proxy's refusal for the server's reply.
  tunnel: (url) => new Promise((resolve, reject) => {
    moduleFor('http').request(process.env.HTTPS_PROXY, { method: 'CONNECT', path: `${new URL(url).hostname}:${new URL(url).port || 443}` })
      .on('connect', (reply) => resolve(reply.statusCode)).on('error', reject).end();
  }),
  pinned: (url) => get(url, { agent: false, ca: require('node:tls').rootCertificates[0] }),
  utility: (url) => new Promise((resolve) => { utilityProcess.fork(path.join(__dirname, 'utility.js'), [url]).once('message', resolve); }),
  child: async (url) => (await promisify(execFile)('python3', ['-c', python, url])).stdout,
};
globalThis.ask = (way, url) => ways[way](url).catch((error) => { globalThis.lastError = error.code ?? error.cause?.code; return 'failed'; });
globalThis.loopback = require('./loopback');
globalThis.onlineAtFirst = net.isOnline();
app.whenReady().then(() => new BrowserWindow().loadFile('index.html'));
