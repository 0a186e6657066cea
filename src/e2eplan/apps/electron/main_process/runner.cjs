// How the hooks tell the runner of events, and of what they cannot do.
'use strict';
const { appendFileSync, writeFileSync } = require('node:fs');

/** @type {(line: string) => void} */
let send = () => {};
let journal = '';
let number = 0;

/** @param {(file: string, text: string) => void} write @param {string} text */
function ifRoom(write, text) {
  try { write(journal, text); } catch { /* the runner reports a full disk itself */ }
}

/** The file holds what must outlast the process. @param {typeof send} binding @param {string} file */
function connect(binding, file) {
  [send, journal] = [binding, file];
  ifRoom(writeFileSync, '');
}

/** @param {string} event @param {object} facts */
function report(event, facts) {
  const line = JSON.stringify({ number: ++number, event, facts });
  if (event !== 'windows' && event !== 'kept') ifRoom(appendFileSync, `${line}\n`);
  send(line);
}

/** Says why a feature cannot be relied on, or with null that it can again. @param {string} feature @param {string | null} why */
function reportGap(feature, why) {
  report('gap', { feature, why });
}

/**
 * Acts after the runner's call has returned, so that what the app throws is uncaught, as after real input.
 * @param {() => void} act @returns {Promise<null>}
 */
const inItsOwnTurn = (act) => new Promise((resolve) => { setImmediate(() => { resolve(null); act(); }); });

module.exports = { connect, report, reportGap, inItsOwnTurn };
