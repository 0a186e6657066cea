// Tells of what goes wrong in the main process, its threads and children, and its windows.
'use strict';
const { app, utilityProcess } = require('electron');
const { subscribe } = require('node:diagnostics_channel');
const { errorMonitor } = require('node:events');
const { readFileSync, writeFileSync } = require('node:fs');
const { basename } = require('node:path');
const { inspect } = require('node:util');
const { hearForks, requiring, signalled, textOf } = require('../child_processes/errors.cjs');
const { report, reportGap } = require('./runner.cjs');
const { intercept } = require('./wrapping.cjs');

const CANCELLED = [-3, -20]; // another navigation or a download took its place, or the app blocked it
const ECHO = 'e2e: a test of the error hook';
/** @type {Set<string>} */
let unheard = new Set();
/** @type {{ emit: unknown, done: Promise<void> } | undefined} */
let proved;
let isQuitting = false;
let hearChildren = () => {};
/** The numbers of the rejected promises that we have told of. @type {WeakMap<object, number>} */
const rejections = new WeakMap();
let rejected = 0;

/** @param {string} what @param {string} text @param {number} [promise] */
const fail = (what, text, promise) => report('error', { what, text, promise, quitting: isQuitting });

/** For what fails nothing, but may explain a failure. @param {string} what @param {string} text */
const keep = (what, text) => report('kept', { what, text: text.slice(0, 10_000) });

/** Few apps catch what `loadURL` rejects with. A load that really fails has its own event. @param {unknown} reason */
const isOfALoad = (reason) => reason instanceof Error && /^Error: \w* ?\(-\d+\) loading /.test(textOf(reason));

function hearTheProcess() {
  let echoWarnings = 0;
  intercept(process, (name, given, deliver) => {
    const [subject] = given;
    if (subject === ECHO) {
      unheard.delete(name);
      return true;
    }
    if (name === 'warning' && subject?.message === ECHO) echoWarnings = 2; // under `--unhandled-rejections=warn`, Node warns twice of each
    if (name === 'warning' && echoWarnings) return echoWarnings-- > 0;
    // The monitor alone would miss what a packaged ES module throws as it loads, which Electron emits by hand.
    const isCaptured = name === 'uncaughtExceptionMonitor' && process.hasUncaughtExceptionCaptureCallback() && !Reflect.get(process, 'domain');
    if (name === 'uncaughtException' || isCaptured) fail('an uncaught exception in the main process', textOf(subject));
    if (name === 'unhandledRejection' && !isOfALoad(subject)) {
      if (given[1]) rejections.set(given[1], ++rejected);
      fail('an unhandled rejection in the main process', textOf(subject), rejections.get(given[1]));
    }
    if (name === 'rejectionHandled') report('handled', { promise: rejections.get(subject) ?? null });
    if (name === 'worker') subject.on(errorMonitor, (/** @type {Error} */ error) => fail('a worker thread crashed', textOf(error)));
    return deliver(...given);
  });
}

/** Throws and rejects for real. @returns {Promise<void>} */
const hearOurselves = () => new Promise((resolve) => {
  unheard = new Set(['uncaughtException', 'unhandledRejection']);
  setImmediate(() => {
    setImmediate(() => setImmediate(() => {
      if (unheard.size) reportGap('errors', `a test of \`${[...unheard][0]}\` was not heard`);
      resolve();
    }));
    Promise.reject(ECHO);
    if (!process.hasUncaughtExceptionCaptureCallback()) throw ECHO;
    process.emit('uncaughtException', /** @type {any} */ (ECHO)); // the app's callback must not be given it
  });
});

/** @param {string} hook */
function hearUtilityProcesses(hook) {
  const { fork } = utilityProcess;
  let lastEnded = { name: '', isKilled: false };
  utilityProcess.fork = (script, /** @type {any[]} */ ...rest) => {
    const [args, options] = Array.isArray(rest[0]) || rest.length > 1 ? rest : [[], rest[0]];
    // A package loads no script of ours into one.
    const child = app.isPackaged ? fork(script, ...rest) : fork(script, args, { ...options, env: requiring(hook, options?.env ?? process.env) });
    const { kill } = child;
    const its = { name: `the utility process ${basename(script)}`, isKilled: false, pid: 0 };
    child.kill = () => { its.isKilled = true; return kill.call(child); };
    intercept(child, (name, given, deliver) => {
      its.pid ||= child.pid ?? 0;
      if (name !== 'exit') return deliver(...given);
      its.isKilled ||= signalled.delete(its.pid);
      lastEnded = its;
      hearChildren();
      if (given[0] && !its.isKilled) (app.isPackaged && given[0] === 1 ? fail : keep)(`${its.name} exited with code ${given[0]}`, '');
      return deliver(...given);
    });
    return child;
  };
  // Only this tells a signal from an exit code.
  intercept(app, (name, given, deliver) => {
    const { serviceName, reason } = (name === 'child-process-gone' && given[1]) || {};
    if (serviceName === 'node.mojom.NodeService' && !reason.endsWith('-exit')) {
      setImmediate(() => lastEnded.isKilled || fail(`${lastEnded.name} crashed (${reason})`, ''));
    }
    return deliver(...given);
  });
}

/** Node's own channels, so that nothing of the app's is replaced. */
function hearWhatAppsReport() {
  /** @param {unknown} value */
  const shown = (value) => (value instanceof Error || typeof value === 'string' ? textOf(value) : inspect(value, { depth: 1, customInspect: false }));
  /** @param {string} name @param {(message: any) => unknown} hear */
  const on = (name, hear) => subscribe(name, (message) => { try { hear(message); } catch { /* it cannot be shown */ } });
  /** @param {unknown} value */
  const isNodesWarning = (value) => typeof value === 'string' && value.startsWith('(node:');
  on('console.error', (values) => isNodesWarning(values[0]) || keep('the main process logged', values.map(shown).join(' ')));
  on('child_process', ({ process: child }) => intercept(child, (name, given, deliver) => {
    const command = () => [basename(child.spawnfile), ...child.spawnargs.slice(1)].join(' ').slice(0, 200);
    if (name === 'exit' && given[0] && !child.killed) keep(`\`${command()}\` exited with code ${given[0]}`, '');
    if (name === 'error' && !child.pid) keep(`\`${command()}\` did not start`, given[0].code ?? '');
    return deliver(...given);
  }));
}

/** A listener of the app's, or a window, may call a quit off. */
function hearQuitting() {
  intercept(app, (name, given, deliver) => {
    if (name === 'before-quit') hearChildren();
    if (name === 'before-quit' || name === 'quit') isQuitting = true;
    const isHeard = deliver(...given);
    if (name === 'before-quit' || name === 'will-quit') isQuitting &&= !given[0]?.defaultPrevented;
    if (name === 'browser-window-created') {
      intercept(given[1], (its, passed, pass) => {
        const outcome = pass(...passed);
        if (its === 'close' && passed[0]?.defaultPrevented) isQuitting = false;
        return outcome;
      });
    }
    return isHeard;
  });
}

/** @param {{ hook: string, file: string }} children The script that each child runs first, and the file that it writes to. */
function install({ hook, file }) {
  let heard = 0;
  writeFileSync(file, '');
  hearChildren = () => {
    const lines = readFileSync(file, 'utf8').split('\n').slice(heard, -1);
    heard += lines.length;
    for (const { what, text } of lines.map((line) => JSON.parse(line))) fail(what, text);
  };
  hearTheProcess();
  hearQuitting();
  hearForks(hook, fail, hearChildren);
  hearUtilityProcesses(hook);
  hearWhatAppsReport();
  app.on('render-process-gone', (_event, contents, { reason }) => {
    if (reason !== 'clean-exit') report('renderer-gone', { reason, url: contents.isDestroyed() ? '' : contents.getURL(), quitting: isQuitting });
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.on('preload-error', (_failure, script, error) => fail(`a preload-error in ${basename(script)}`, textOf(error)));
    contents.on('did-fail-load', (_failure, code, why, url, isMainFrame) => {
      if (!CANCELLED.includes(code) && !isQuitting) report('not-loaded', { why, url: url.slice(0, 500), is_frame: !isMainFrame });
    });
  });
}

// Made again only if the app has put something in our way.
function proof() {
  hearChildren();
  if (proved?.emit !== process.emit) proved = { emit: process.emit, done: Promise.resolve(proved?.done).then(hearOurselves) };
  return proved.done;
}

module.exports = { install, proof };
