// Keeps a Node process from starting certain programs.
'use strict';
/** @type {any} */
const processes = require('node:child_process');
const { promisify } = require('node:util');

const NOTHING = process.platform === 'win32' ? ['cmd.exe', '/c', 'exit'] : ['/bin/sh', '-c', ':'];

/**
 * A command for which `takesOver` is true is replaced by one that does nothing, so the caller still gets a real child.
 * @param {(line: string) => boolean} takesOver
 */
function divertPrograms(takesOver) {
  // `exec` and `fork` end in one of these.
  for (const name of ['spawn', 'spawnSync', 'execFile', 'execFileSync', 'execSync']) {
    /** @param {Function} real @returns {(...given: any[]) => unknown} */
    const diverted = (real) => (...given) => {
      const [command, ...rest] = given;
      const args = Array.isArray(rest[0]) ? rest.shift() : [];
      if (!takesOver([command, ...args].join(' '))) return real(...given);
      return name === 'execSync' ? real(NOTHING.join(' '), ...rest) : real(NOTHING[0], NOTHING.slice(1), ...rest);
    };
    const real = processes[name];
    processes[name] = diverted(real);
    if (real[promisify.custom]) processes[name][promisify.custom] = diverted(real[promisify.custom]);
  }
  require('node:module').syncBuiltinESMExports();
}

module.exports = { divertPrograms };
