// The sources of Node: in the main process, in its threads, and in a page or a preload that has Node.
'use strict';
const { followPromises, keepLedger, noteMessages, until, wrap } = require('./ledger.cjs');
const { followRequests, requestLine, streamNoter } = require('./requests.cjs');
const { followTimeoutSignals, followTimers } = require('./timers.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

/** Unlike a listener, this makes no stream flow, and handles no error. @param {any} emitter @param {string[]} events @param {(...given: any[]) => void} hear */
function overhear(emitter, events, hear) {
  const own = emitter && Object.hasOwn(emitter, 'emit') ? emitter.emit : null;
  /** @this {any} @param {any[]} given */
  function emit(...given) {
    if (events.includes(given[0])) hear(...given);
    return (own ?? Object.getPrototypeOf(emitter).emit).apply(this, given);
  }
  if (emitter) Object.defineProperty(emitter, 'emit', { value: emit, writable: true, configurable: true });
}

/** @param {Ledger} ledger @param {any} holder @param {string} name */
function followCallback(ledger, holder, name, what = name) {
  wrap(holder, name, (call, given, _self, trace) => {
    const callback = given.at(-1);
    if (typeof callback !== 'function') return call(...given);
    const { end, cancel } = ledger.begin('file', what, trace, { key: what });
    /** @this {unknown} @param {unknown[]} passed */
    function done(...passed) { end(); return callback.apply(this, passed); }
    try { return call(...given.slice(0, -1), done); } catch (error) { cancel(); throw error; }
  });
}

/** Each function that has a synchronous twin does its work in another thread. @param {Ledger} ledger */
function followFiles(ledger) {
  const [fs, crypto, zlib] = [require('node:fs'), require('node:crypto'), require('node:zlib')];
  for (const module of [fs, crypto, zlib]) {
    for (const name of Object.keys(module).filter((it) => `${it}Sync` in module)) followCallback(ledger, module, name);
  }
  for (const [name, kind] of Object.entries(zlib)) {
    if (typeof kind === 'function') followCallback(ledger, kind.prototype, '_transform', `zlib.${name}`);
  }
  const subtle = Object.getPrototypeOf(crypto.subtle);
  followPromises(ledger, 'file', subtle, Object.keys(subtle));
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

/**
 * The other side is busy from a message until its next word, and while it talks.
 * @param {Ledger} ledger @param {string} name @param {[any, string][]} senders Each with its method.
 * @returns {(event: string) => void} To call at each of its words, and at its end.
 */
function followTalk(ledger, name, senders) {
  let /** @type {import('./ledger.cjs').Piece | undefined} */ question;
  for (const [holder, method] of senders) {
    wrap(holder, method, (call, given, _self, trace) => {
      question?.cancel();
      question = ledger.begin('question', name, trace, { key: name });
      return call(...given);
    });
  }
  return (event) => {
    question?.end();
    if (event === 'data' || event === 'message') ledger.begin('output', name, {}).end();
  };
}

/** @param {Ledger} ledger @param {any} request Node's or Electron's. @param {string} line @param {import('./ledger.cjs').Trace} trace */
function followRequest(ledger, request, line, trace) {
  const { end } = ledger.begin('request', line, trace);
  overhear(request, ['response', 'upgrade', 'connect', 'error', 'abort'], (event, response, socket) => {
    const note = streamNoter(ledger, line);
    if (event === 'response') overhear(response, ['data', 'end', 'error'], (it) => note(it !== 'data'));
    if (event === 'upgrade') overhear(socket, ['data', 'close'], followTalk(ledger, line, [[socket, 'write']]));
    end();
  });
  return request;
}

/** @param {Ledger} ledger @param {any} child Node's, or a utility process. @param {string} name @param {import('./ledger.cjs').Trace} trace */
function followChild(ledger, child, name, trace) {
  const heard = followTalk(ledger, name, [[child.stdin, 'write'], [child, 'send'], [child, 'postMessage']]);
  overhear(child, [child.stdio ? 'close' : 'exit', 'error'], ledger.begin('child', name, trace).end);
  overhear(child, ['message', 'exit'], heard);
  overhear(child.stdout, ['data'], heard);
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
    followTimeoutSignals(ledger);
    noteMessages(ledger, MessagePort.prototype, ['postMessage']);
    process.on('worker', (worker) => overhear(worker, ['online', 'exit'], ledger.begin('worker', `thread ${worker.threadId}`, {}).end));
    followMore?.(ledger);
    return () => new Promise((resolve) => { setImmediate(resolve); });
  });
}

module.exports = { followChild, followNode, followNodeWorld, followRequest, overhear };
