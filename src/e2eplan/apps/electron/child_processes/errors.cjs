// Tells of a forked Node child or a utility process that dies of an exception, or of a signal that the app did not send.
'use strict';
/** @type {any} */
const { ChildProcess } = require('node:child_process');
const { appendFileSync } = require('node:fs');
const { basename } = require('node:path');
const { isMainThread } = require('node:worker_threads');
const { intercept } = require('../main_process/wrapping.cjs');

/** @typedef {(what: string, text: string) => void} Tell */
const DYING_SECONDS = 2; // a handler may write its log before it exits
/** The processes that the app has sent a signal to. @type {Set<number>} */
const signalled = new Set();

/** @param {any} error */
function textOf(error) {
  try { return String(error?.stack ?? error); } catch { return 'a value that cannot be shown'; }
}

/** @param {string} hook The file that calls `install`. @param {Tell} tell @param {() => void} ended */
function hearForks(hook, tell, ended) {
  const { kill } = process;
  process.kill = (pid, signal) => {
    if (signal !== 0) signalled.add(Math.abs(pid));
    return kill.call(process, pid, signal);
  };
  const { spawn } = ChildProcess.prototype;
  /** @param {{ file: string, args?: string[], stdio?: unknown }} how */
  ChildProcess.prototype.spawn = function spawnHeard(how) {
    const { file, args = [], stdio } = how;
    const isNode = file === process.execPath || file === Reflect.get(process, 'helperExecPath') || /^node(\.exe)?$/.test(basename(file));
    if (!isNode || !Array.isArray(stdio) || !stdio.includes('ipc')) return spawn.call(this, how);
    const script = basename(args.slice(1).find((it) => !it.startsWith('-')) ?? file);
    intercept(this, (name, given, deliver) => {
      if (name !== 'exit') return deliver(...given);
      if (given[1] && !signalled.delete(this.pid) && !this.killed) tell(`the child process ${script} was killed by ${given[1]}`, '');
      ended();
      return deliver(...given);
    });
    const mayReadOurs = !args.some((it) => /^--(experimental-)?permission/.test(it));
    const outcome = spawn.call(this, mayReadOurs ? { ...how, args: [args[0], `--require=${hook}`, ...args.slice(1)] } : how);
    this.spawnargs = args;
    return outcome;
  };
}

/** @param {string} hook */
const optionFor = (hook) => `--require ${JSON.stringify(hook)}`;

/** A utility process takes no `--require` but this one. @param {string} hook @param {NodeJS.ProcessEnv} env */
const requiring = (hook, env) => ({ ...env, NODE_OPTIONS: `${optionFor(hook)} ${env.NODE_OPTIONS ?? ''}` });

/** Runs first in the child, and hides that it does. @param {string} hook @param {string} file Gets a line for each error. */
function install(hook, file) {
  process.execArgv = process.execArgv.filter((it) => it !== `--require=${hook}`);
  if (process.env.NODE_OPTIONS?.includes(optionFor(hook))) {
    process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(`${optionFor(hook)} `, '');
    if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  }
  if (!isMainThread) return;
  /** @type {Tell} */
  const tell = (what, text) => {
    try { appendFileSync(file, `${JSON.stringify({ what, text })}\n`); } catch { /* the case is over */ }
  };
  const isUtility = process.type === 'utility';
  const who = () => `the ${isUtility ? 'utility' : 'child'} process ${basename(process.argv[1] ?? '')}`;
  const { uptime } = process;
  let thrown = { text: '', at: -Infinity };
  let isToldToEnd = false;
  intercept(process, (name, given, deliver) => {
    isToldToEnd ||= name === 'SIGTERM' || name === 'SIGINT';
    if (name === 'uncaughtExceptionMonitor') thrown = { text: textOf(given[0]), at: uptime() };
    if (name === 'exit' && given[0] && !isToldToEnd && uptime() - thrown.at < DYING_SECONDS) tell(`${who()} died of an exception`, thrown.text);
    const isHandled = deliver(...given);
    // Of this, any other child dies.
    if (name === 'unhandledRejection' && isUtility && !isHandled) tell(`an unhandled rejection in ${who()}`, textOf(given[0]));
    return isHandled;
  });
  hearForks(hook, tell, () => {});
}

module.exports = { install, hearForks, requiring, signalled, textOf };
