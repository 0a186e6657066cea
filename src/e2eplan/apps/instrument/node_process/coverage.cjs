// Notes the functions that run in a Node process or thread, in a journal of its own.
// It writes to that as it ends, and whenever the file `asked` grows.
'use strict';
const { appendFileSync, watchFile, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const threads = require('node:worker_threads');
const { hookChildren } = require('./children.cjs');
const { disableFeature } = require('./chromium-features.cjs');

const MARK = Symbol.for('e2e.code');
const { stringify } = JSON;
const { pid } = process;

/** @param {any} emitter @param {string} event @param {() => void} act */
function afterListeners(emitter, event, act) {
  const { emit } = emitter;
  /** @param {unknown[]} given */
  emitter.emit = function emitAndAct(...given) {
    try { return emit.apply(this, given); } finally { if (given[0] === event) act(); }
  };
}

/** @param {(facts: object) => void} tell @param {() => void} takeAtTheEnd */
function followElectron(tell, takeAtTheEnd) {
  const { app, utilityProcess } = require('electron');
  afterListeners(app, 'quit', takeAtTheEnd);
  disableFeature('RenderDocument'); // with it, each navigation would begin a page's coverage anew
  const { fork } = utilityProcess;
  utilityProcess.fork = (...given) => {
    const child = fork(...given);
    return child.once('spawn', () => tell({ started: `${child.pid}-0` }));
  };
}

/** @param {string} hook The file that calls this, in the folder of the journals. */
function install(hook) {
  if (MARK in globalThis || process.type === 'renderer' || process.argv.includes('--type=renderer')) return;
  Object.defineProperty(globalThis, MARK, { value: true });
  const folder = dirname(hook);
  const ours = [folder, join(__dirname, '..', '..')].flatMap((path) => [path, pathToFileURL(path).href]);
  const isMain = process.type === 'browser' && threads.isMainThread;
  const name = `${pid}-${threads.threadId}-${process.hrtime.bigint()}`;
  /** @param {(file: string, text: string) => void} write @param {string} file @param {string} text */
  const ifRoom = (write, file, text) => {
    try { write(join(folder, file), text); } catch { /* the runner finds no answer, and says so */ }
  };
  /** @param {object} facts */
  const tell = (facts) => ifRoom(appendFileSync, `${name}.jsonl`, `${stringify(facts)}\n`);
  tell({ world: isMain ? 'main' : 'node', app: process.env.E2E_CODE_OF });

  const session = new (require('node:inspector').Session)();
  /** @param {string} method @param {object} [given] @returns {any} */
  const ask = (method, given) => {
    let answer;
    session.post(method, given, (_error, result) => { answer = result; });
    return answer;
  };
  const wanted = new Set();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { scriptId, url, hash } }) => {
    if (!/[/\\]/.test(url) || /^node:|[/\\](node_modules|default_app\.asar)[/\\]/.test(url) || ours.some((start) => url.startsWith(start))) return;
    wanted.add(scriptId);
    ifRoom(writeFileSync, `${name}-${scriptId}.js`, ask('Debugger.getScriptSource', { scriptId })?.scriptSource);
    tell({ script: { scriptId, url, hash } });
  });
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true }); // as in pages.py, which says why
  ask('Debugger.enable');
  ask('Debugger.setSkipAllPauses', { skip: true });

  /** @param {object} facts */
  function take(facts) {
    /** @type {{ scriptId: string }[] | undefined} */
    const scripts = ask('Profiler.takePreciseCoverage')?.result;
    if (scripts) tell({ ran: scripts.filter(({ scriptId }) => wanted.has(scriptId)), ...facts });
  }
  const takeAtTheEnd = () => take({ ended: true });
  watchFile(join(folder, 'asked'), { persistent: false, interval: 10 }, ({ size }) => take({ asked: size }));
  afterListeners(process, 'exit', takeAtTheEnd);
  process.on('worker', (worker) => {
    const thread = `${pid}-${worker.threadId}`;
    worker.once('online', () => tell({ started: thread }));
    worker.once('exit', () => tell({ gone: thread }));
  });

  hookChildren(hook);
  if (isMain) followElectron(tell, takeAtTheEnd);
}

module.exports = { install };
