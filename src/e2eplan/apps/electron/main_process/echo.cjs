// A stand-in proves that it is in place by being called with a value that Electron's own function would refuse.
'use strict';

const ECHO = Symbol('echo');

/** Each stand-in calls this first. @param {unknown[]} given */
function answerEcho(...given) {
  if (given.includes(ECHO)) throw ECHO;
}

/** Throws unless each call reaches a stand-in. @param {Record<string, (echo: any) => unknown>} calls */
function demandEchoes(calls) {
  for (const [name, call] of Object.entries(calls)) {
    try {
      Promise.resolve(call(ECHO)).catch(() => {});
    } catch (thrown) {
      if (thrown === ECHO) continue;
    }
    throw new Error(`a call of \`${name}\` was not heard`);
  }
}

module.exports = { answerEcho, demandEchoes };
