// Has each Node process and thread that this one starts require our files first, whatever environment it is given.
'use strict';
/** @type {any} */
const { ChildProcess } = require('node:child_process');
const { join } = require('node:path');
const threads = require('node:worker_threads');

/** @typedef {{ file: string, args?: string[], envPairs?: string[] }} How */
/** @typedef {(pid: number, command: string[]) => void} Hear */

const CONFINED = /(^|\s)--(experimental-)?permission\b/; // such a Node may not read our files, and would die of that
/** @type {string[]} */
const files = [];
/** @type {Record<string, string>} */
const defaults = {};
/** @type {Hear} */
let hear = () => {};
let isWrapped = false;

/** @param {string} file */
const flagFor = (file) => `--require ${JSON.stringify(file)}`;

/** @param {string} options */
const withoutOurs = (options = '') => files.reduce((rest, file) => rest.replace(flagFor(file), ''), options).trim();

/** @param {NodeJS.ProcessEnv} env @param {boolean} canRequire */
function hooked(env = process.env, canRequire = true) {
  const { NODE_OPTIONS: given, ...rest } = env;
  const ours = canRequire && !CONFINED.test(given ?? '') ? files.map(flagFor) : [];
  const options = [...ours, withoutOurs(given)].join(' ').trim();
  const own = new Set(Object.keys(env).map((name) => name.toUpperCase()));
  const lacking = Object.entries(defaults).filter(([name]) => !own.has(name.toUpperCase()));
  return { ...Object.fromEntries(lacking), ...rest, ...(options && { NODE_OPTIONS: options }) };
}

/** @param {How} how @returns {How} */
function hookedStart(how) {
  if (!files.length || !how.envPairs) return how;
  const env = Object.fromEntries(how.envPairs.map((pair) => pair.split(/(?<=.)=(.*)/s)));
  const [first = how.file, ...rest] = how.args ?? [];
  const canRequire = !CONFINED.test(rest.join(' '));
  const isOurPackage = process.versions.electron && !process.defaultApp && [process.execPath, Reflect.get(process, 'helperExecPath')].includes(how.file);
  // A package's fuse can turn NODE_OPTIONS off.
  const ours = canRequire && isOurPackage && env.ELECTRON_RUN_AS_NODE ? files.map((file) => `--require=${file}`) : [];
  return { ...how, args: [first, ...ours, ...rest], envPairs: Object.entries(hooked(env, canRequire)).map((pair) => pair.join('=')) };
}

/** Every way to start a program ends in one of these two. */
function wrapPrograms() {
  const { noDeprecation } = process;
  Reflect.set(process, 'noDeprecation', true);
  const synchronous = Reflect.get(process, 'binding')('spawn_sync');
  Reflect.set(process, 'noDeprecation', noDeprecation);
  for (const holder of [ChildProcess.prototype, synchronous]) {
    const { spawn } = holder;
    /** @param {How} how */
    holder.spawn = function spawnHooked(how) {
      const outcome = spawn.call(this, hookedStart(how));
      if (holder !== synchronous && how.args) this.spawnargs = how.args;
      const { pid } = holder === synchronous ? outcome : this;
      if (pid) hear(pid, [how.file, ...(how.args ?? []).slice(1)]);
      return outcome;
    };
  }
}

/** A thread with an environment of its own reads NODE_OPTIONS anew. Any other gets the options that its process began with. */
function wrapThreads() {
  const Worker = new Proxy(threads.Worker, {
    construct(Real, [script, given], target) {
      const needsOurs = files.length && (given?.env || process.type) && given?.env !== threads.SHARE_ENV;
      return Reflect.construct(Real, [script, needsOurs ? { ...given, env: hooked(given?.env) } : given], target);
    },
  });
  Object.assign(threads, { Worker });
  require('node:module').syncBuiltinESMExports();
}

function wrapUtilityProcesses() {
  const { app, utilityProcess } = require('electron');
  const { fork } = utilityProcess;
  utilityProcess.fork = (script, /** @type {any[]} */ ...rest) => {
    const [args, given] = Array.isArray(rest[0]) || rest.length > 1 ? rest : [[], rest[0]];
    const options = files.length ? { ...given, env: hooked(given?.env, !app.isPackaged) } : given;
    const child = files.length && app.isPackaged
      ? fork(join(__dirname, 'packaged-utility.cjs'), [JSON.stringify(files), script, ...args ?? []], options)
      : fork(script, args, options);
    return child.once('spawn', () => hear(child.pid ?? 0, [script]));
  };
}

/** The main process calls this before its other hooks, so that those see each start as the app asked for it. */
function install() {
  if (isWrapped) return;
  isWrapped = true;
  wrapPrograms();
  wrapThreads();
  if (process.type === 'browser' && threads.isMainThread) wrapUtilityProcesses();
}

/** @param {string} file @param {Record<string, string>} [variables] For children that would lack them. */
function hookChildren(file, variables) {
  install();
  if (!files.includes(file)) files.unshift(file);
  Object.assign(defaults, variables);
  const { NODE_OPTIONS: options } = hooked(); // for what a native module starts, such as a terminal's shell
  if (options) process.env.NODE_OPTIONS = options;
}

/** @param {Hear} listener */
function hearStarts(listener) {
  install();
  hear = listener;
}

module.exports = { install, hearStarts, hookChildren };
