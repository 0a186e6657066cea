// Under --watch, each Node process of an app runs this first. It appends to a list each file that the process reads.
'use strict';
const fs = require('node:fs');
const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { hookChildren } = require('./children.cjs');

const MARK = Symbol.for('e2e.loaded');
const MOST = 5000;
const { appendFileSync } = fs;

/** @param {string} list @param {string} hook The file that calls this. */
function install(list, hook) {
  if (MARK in globalThis) return;
  Object.defineProperty(globalThis, MARK, { value: true });
  const noted = new Set();

  function note(/** @type {unknown} */ given) {
    if (typeof given !== 'string' && !(given instanceof URL)) return;
    try {
      const path = String(given).startsWith('file:') ? fileURLToPath(given) : resolve(String(given));
      if (noted.has(path) || noted.size > MOST || /[/\\]node_modules[/\\]|\.asar([/\\]|$)/.test(path)) return;
      noted.add(path);
      appendFileSync(list, `${path}\n`);
    } catch { /* a path that Node refuses, which it tells the app itself */ }
  }
  /** @param {any} owner @param {string} name @param {(...given: any[]) => boolean} isNoted */
  function noteCalls(owner, name, isNoted = () => true) {
    owner[name] = new Proxy(owner[name], {
      apply(original, receiver, given) {
        if (isNoted(...given)) note(given[0]);
        return Reflect.apply(original, receiver, given);
      },
    });
  }
  /** @param {unknown} _path @param {unknown} flags */
  const onlyReads = (_path, flags) => typeof flags === 'function' || !flags || flags === 'r';
  for (const name of ['readFile', 'readFileSync', 'createReadStream']) noteCalls(fs, name);
  noteCalls(fs.promises, 'readFile');
  for (const name of ['open', 'openSync']) noteCalls(fs, name, onlyReads);
  noteCalls(fs.promises, 'open', onlyReads);
  require('node:module').syncBuiltinESMExports();
  if (process.type === 'renderer') return;

  // The loader of ES modules does not read through those functions.
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => url.startsWith('file:') && note(url));
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
  hookChildren(hook);
  if (process.type !== 'browser' || !require('node:worker_threads').isMainThread) return;

  const { app, net } = require('electron');
  noteCalls(net, 'fetch', (url) => String(url).startsWith('file:')); // as a handler of the app's own protocol does
  app.on('session-created', (/** @type {any} */ made) => {
    if (made.registerPreloadScript) made.registerPreloadScript({ type: 'frame', filePath: hook });
    else made.setPreloads([...made.getPreloads(), hook]);
  });
}

module.exports = { install };
