// Under --watch, each Node process of an app runs this first. It appends to `list` each file that the process reads.
(list, self) => {
  const MARK = Symbol.for('e2e.loaded');
  const MOST = 5000;
  if (process.sandboxed || globalThis[MARK]) return;
  Object.defineProperty(globalThis, MARK, { value: true });
  const fs = require('node:fs');
  const { resolve } = require('node:path');
  const { fileURLToPath } = require('node:url');
  const { appendFileSync } = fs;
  const noted = new Set([self]);

  function note(given) {
    if (typeof given !== 'string' && !(given instanceof URL)) return;
    try {
      const path = String(given).startsWith('file:') ? fileURLToPath(given) : resolve(given);
      if (noted.has(path) || noted.size > MOST || /[/\\]node_modules[/\\]|\.asar([/\\]|$)/.test(path)) return;
      noted.add(path);
      appendFileSync(list, `${path}\n`);
    } catch { /* a path that Node refuses, which it tells the app itself */ }
  }
  function noteCalls(owner, name, isNoted = () => true) {
    owner[name] = new Proxy(owner[name], {
      apply(original, receiver, given) {
        if (isNoted(...given)) note(given[0]);
        return Reflect.apply(original, receiver, given);
      },
    });
  }
  const onlyReads = (_path, flags) => typeof flags === 'function' || !flags || flags === 'r';
  for (const name of ['readFile', 'readFileSync', 'createReadStream']) noteCalls(fs, name);
  noteCalls(fs.promises, 'readFile');
  for (const [owner, name] of [[fs, 'open'], [fs, 'openSync'], [fs.promises, 'open']]) noteCalls(owner, name, onlyReads);
  require('node:module').syncBuiltinESMExports();
  if (process.type === 'renderer') return;

  // The loader of ES modules does not read through those functions.
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url } }) => url.startsWith('file:') && note(url));
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
  if (process.type !== 'browser' || !require('node:worker_threads').isMainThread) return;

  const { app, net } = require('electron');
  process.env.NODE_OPTIONS = `--require ${JSON.stringify(self)} ${process.env.NODE_OPTIONS ?? ''}`.trim();
  noteCalls(net, 'fetch', (url) => String(url).startsWith('file:')); // as a handler of the app's own protocol does
  app.on('session-created', (made) => {
    if (made.registerPreloadScript) made.registerPreloadScript({ type: 'frame', filePath: self });
    else made.setPreloads([...made.getPreloads(), self]);
  });
};
