// Writes what one of Playwright's workers does, as lines of JSON. `journal.py` reads them.
const { AsyncLocalStorage } = require('node:async_hooks');
const fs = require('node:fs');
const { suiteFrames } = require('./callers.cjs');

/** @typedef {Record<string, any>} Entry */

const { appendFileSync } = fs;
const { now } = Date;
/** The frames and the steps that lead to the running code. @type {AsyncLocalStorage<object[]>} */
const scope = new AsyncLocalStorage();

const journal = {
  file: '',
  turn: 0, // orders the entries' starts and ends
  testId: /** @type {() => string | undefined} */ (() => undefined),
  beforeEntry: () => {},
  /** Gives the test back the time that our own looks have taken. @type {(milliseconds: number) => void} */
  refund: () => {},

  /** @param {string} kind @param {Function} wrapper The function that the suite has called. @returns {Entry} */
  begin(kind, wrapper) {
    journal.beforeEntry();
    return { kind, test: journal.testId(), start: ++journal.turn, began: now(), path: journal.pathTo(wrapper) };
  },
  /** @param {Entry} entry @param {Entry} more */
  end(entry, more = {}) {
    appendFileSync(journal.file, `${JSON.stringify({ end: ++journal.turn, ended: now(), ...entry, ...more })}\n`);
  },
  /** Waits for a look of our own, which yields nothing if the page is closing. @param {Promise<any>} look */
  async aside(look) {
    const began = now();
    const found = await look.catch(() => undefined);
    journal.refund(now() - began);
    return found;
  },
  pathTo: (/** @type {Function} */ wrapper) => [...scope.getStore() ?? [], ...suiteFrames(wrapper)],
  /** Runs the suite's callback so that its entries have this path. @param {object[]} path @param {() => any} body */
  within: (path, body) => scope.run(path, async () => await body()),
};

module.exports = { journal };
