// Has each Node process and thread that this one starts require a file first, whatever environment it is given.
'use strict';
/** @type {any} */
const { ChildProcess } = require('node:child_process');
const threads = require('node:worker_threads');

/** @param {string} file */
function hookChildren(file) {
  const flag = `--require ${JSON.stringify(file)}`;
  const options = (given = '') => (given.includes(flag) ? given : `${flag} ${given}`.trim());
  /** @param {any} env */
  const hooked = (env = process.env) => ({ ...env, NODE_OPTIONS: options(env.NODE_OPTIONS) });
  process.env.NODE_OPTIONS = options(process.env.NODE_OPTIONS);
  const { spawn } = ChildProcess.prototype;
  /** @param {{ envPairs?: string[] }} how */
  ChildProcess.prototype.spawn = function spawnHooked(how) {
    /** @param {string} pair */
    const isOptions = (pair) => pair.startsWith('NODE_OPTIONS=');
    const own = `NODE_OPTIONS=${options(how.envPairs?.find(isOptions)?.slice('NODE_OPTIONS='.length))}`;
    return spawn.call(this, { ...how, envPairs: how.envPairs && [...how.envPairs.filter((it) => !isOptions(it)), own] });
  };
  if (process.type !== 'browser' || !threads.isMainThread) return;

  // A thread reads NODE_OPTIONS anew only if it has an environment of its own.
  const Worker = new Proxy(threads.Worker, {
    construct: (Real, [script, given], target) =>
      Reflect.construct(Real, [script, given?.env === threads.SHARE_ENV ? given : { ...given, env: hooked(given?.env) }], target),
  });
  Object.assign(threads, { Worker });
  require('node:module').syncBuiltinESMExports();
  const { utilityProcess } = require('electron');
  const { fork } = utilityProcess;
  utilityProcess.fork = (script, /** @type {any[]} */ ...rest) => {
    const [args, given] = Array.isArray(rest[0]) || rest.length > 1 ? rest : [[], rest[0]];
    return fork(script, args, { ...given, env: hooked(given?.env) });
  };
}

module.exports = { hookChildren };
