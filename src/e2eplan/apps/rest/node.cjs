// The sources of Node: in the main process, in its threads, and in a page or a preload that has Node.
'use strict';
const { followPromises, keepLedger, noteMessages, until, wrap } = require('./ledger.cjs');
const { followRequests, requestLine } = require('./requests.cjs');
const { followTimers } = require('./timers.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

/** Unlike a listener, this makes no stream flow, and handles no error. @param {any} emitter @param {string[]} events @param {() => void} hear */
function overhear(emitter, events, hear) {
  const own = emitter && Object.hasOwn(emitter, 'emit') ? emitter.emit : null;
  /** @this {any} @param {any[]} given */
  function emit(...given) {
    if (events.includes(given[0])) hear();
    return (own ?? Object.getPrototypeOf(emitter).emit).apply(this, given);
  }
  if (emitter) Object.defineProperty(emitter, 'emit', { value: emit, writable: true, configurable: true });
}

/** Each function that has a synchronous twin does its work in another thread. @param {Ledger} ledger */
function followFiles(ledger) {
  const fs = require('node:fs');
  for (const module of [fs, require('node:crypto'), require('node:zlib')]) {
    for (const name of Object.keys(module).filter((it) => `${it}Sync` in module)) {
      wrap(module, name, (call, given, _self, trace) => {
        const callback = given.at(-1);
        if (typeof callback !== 'function') return call(...given);
        const { end, cancel } = ledger.begin('file', name, trace, { key: name });
        /** @this {unknown} @param {unknown[]} passed */
        function done(...passed) { end(); return callback.apply(this, passed); }
        try { return call(...given.slice(0, -1), done); } catch (error) { cancel(); throw error; }
      });
    }
  }
  followPromises(ledger, 'file', fs.promises, Object.keys(fs.promises));
  let isFollowed = false;
  wrap(fs.promises, 'open', (open, given) => open(...given).then((/** @type {any} */ handle) => {
    const methods = Object.getPrototypeOf(handle);
    if (!isFollowed) followPromises(ledger, 'file', methods, ['appendFile', 'datasync', 'read', 'readFile', 'stat', 'sync', 'truncate', 'write', 'writeFile']);
    isFollowed = true;
    followPromises(ledger, 'file', handle, ['close']);
    return handle;
  }));
}

/** @param {Ledger} ledger @param {any} request Node's or Electron's. @param {string} line @param {import('./ledger.cjs').Trace} trace */
function followRequest(ledger, request, line, trace) {
  overhear(request, ['response', 'upgrade', 'connect', 'error', 'abort'], ledger.begin('request', line, trace).end);
  wrap(request, 'emit', (emit, given) => {
    if (given[0] === 'response') overhear(given[1], ['data'], () => ledger.begin('output', line, {}).end());
    return emit(...given);
  });
  return request;
}

/**
 * A process or a thread is busy as it starts, from a message until its next word, and while it talks.
 * @param {Ledger} ledger @param {any} child @param {string} name @param {import('./ledger.cjs').Trace} trace
 */
function followChild(ledger, child, name, trace, kind = 'child') {
  const life = ledger.begin(kind, name, trace);
  let /** @type {import('./ledger.cjs').Piece | undefined} */ question;
  const answered = () => { question?.end(); question = undefined; };
  const heard = () => { answered(); if (kind === 'child') ledger.begin('output', name, {}).end(); };
  overhear(child, ['close', 'error', ...(child.stdio ? [] : ['exit'])], () => { answered(); life.end(); });
  overhear(child, ['message'], heard);
  if (kind !== 'child') return overhear(child, ['online'], life.end);
  overhear(child.stdout, ['data'], heard);
  for (const [holder, method] of [[child.stdin, 'write'], [child, 'send'], [child, 'postMessage']]) {
    wrap(holder, method, (call, given, _self, asking) => {
      question?.cancel();
      question = ledger.begin('question', name, asking, { key: name });
      return call(...given);
    });
  }
}

/** It loads Node's modules only now, as a sandboxed preload has none. @param {Ledger} ledger */
function followNode(ledger) {
  followTimers(ledger, require('node:timers'));
  const promises = require('node:timers/promises');
  for (const [holder, name] of /** @type {const} */ ([[promises, 'setTimeout'], [promises.scheduler, 'wait']])) {
    wrap(holder, name, (wait, given, _self, trace) => until(ledger.begin('timer', '', trace, { seconds: (Number(given[0]) || 0) / 1000 }), wait(...given)));
  }
  followFiles(ledger);
  for (const client of [require('node:http'), require('node:https')]) {
    for (const name of ['request', 'get']) {
      wrap(client, name, (call, given, _self, trace) => {
        const request = call(...given);
        return followRequest(ledger, request, requestLine(request.method, `${request.protocol}//${request.host}${request.path}`), trace);
      });
    }
  }
  wrap(require('node:child_process').ChildProcess.prototype, 'spawn', (spawn, given, child, trace) => {
    const result = spawn(...given);
    followChild(ledger, child, child.spawnargs.join(' ').slice(0, 300), trace);
    return result;
  });
  const threads = require('node:worker_threads');
  noteMessages(ledger, threads.Worker.prototype, ['postMessage']);
  require('node:module').syncBuiltinESMExports();
}

/** For a world that is Node's alone. @param {(ledger: Ledger) => void} [followMore] */
function followNodeWorld(followMore) {
  keepLedger((ledger) => {
    const { setImmediate } = globalThis;
    followNode(ledger);
    const { setTimeout, setInterval, setImmediate: soon, clearTimeout, clearInterval, clearImmediate } = require('node:timers');
    Object.assign(globalThis, { setTimeout, setInterval, setImmediate: soon, clearTimeout, clearInterval, clearImmediate });
    followRequests(ledger);
    noteMessages(ledger, MessagePort.prototype, ['postMessage']);
    process.on('worker', (worker) => followChild(ledger, worker, `thread ${worker.threadId}`, {}, 'worker'));
    followMore?.(ledger);
    return () => new Promise((resolve) => { setImmediate(resolve); });
  });
}

module.exports = { followChild, followNode, followNodeWorld, followRequest };
