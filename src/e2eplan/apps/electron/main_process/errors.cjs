// Tells of what goes wrong in the main process, its threads and utility processes, and its windows.
'use strict';
const { app, utilityProcess } = require('electron');
const { errorMonitor } = require('node:events');
const { basename } = require('node:path');
const { isOurFrame, report, reportGap } = require('./runner.cjs');
const { intercept } = require('./wrapping.cjs');

const ABORTED = -3; // another navigation or a download took its place
const ECHO = 'e2e: a test of the error hook';
/** @type {Set<string>} */
let unheard = new Set();
/** @type {{ emit: unknown, done: Promise<void> } | undefined} */
let proved;

/** @param {any} error */
function textOf(error) {
  try { return String(error?.stack ?? error).split('\n').filter((line) => !isOurFrame(line)).join('\n'); } catch { return 'a value that cannot be shown'; }
}

/** @param {string} what @param {string} text */
const trouble = (what, text) => report('trouble', { what, text });

/** A step may close or reload a window before `loadURL` has settled. A load that really fails has its own event. @param {unknown} reason */
const isInterruptedLoad = (reason) => reason instanceof Error && /^Error: (ERR_ABORTED|ERR_FAILED|) \(-[23]\) loading /.test(textOf(reason));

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
    if (name === 'uncaughtException' || isCaptured) report('uncaught', { text: textOf(subject) });
    if (name === 'unhandledRejection' && !isInterruptedLoad(subject)) trouble('an unhandled rejection in the main process', textOf(subject));
    if (name === 'worker') subject.on(errorMonitor, (/** @type {Error} */ error) => trouble('a worker thread crashed', textOf(error)));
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

function hearUtilityProcesses() {
  const { fork } = utilityProcess;
  utilityProcess.fork = (script, ...rest) => {
    const child = fork(script, ...rest);
    const { kill } = child;
    let isKilled = false;
    child.kill = () => { isKilled = true; return kill.call(child); };
    intercept(child, (name, given, deliver) => {
      if (name === 'exit' && given[0] && !isKilled) trouble('a utility process crashed', `${script} exited with ${given[0]}`);
      return deliver(...given);
    });
    return child;
  };
}

function install() {
  hearTheProcess();
  hearUtilityProcesses();
  app.on('render-process-gone', (_event, contents, { reason }) => {
    if (reason !== 'clean-exit') report('renderer-gone', { reason, url: contents.isDestroyed() ? '' : contents.getURL() });
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.on('preload-error', (_failure, file, error) => trouble(`a preload-error in ${basename(file)}`, textOf(error)));
    contents.on('did-fail-load', (_failure, code, description, url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) report('not-loaded', { text: `${description} ${url.slice(0, 500)}` });
    });
  });
}

// Made again only if the app has put something in our way.
function proof() {
  if (proved?.emit !== process.emit) proved = { emit: process.emit, done: Promise.resolve(proved?.done).then(hearOurselves) };
  return proved.done;
}

module.exports = { install, proof };
