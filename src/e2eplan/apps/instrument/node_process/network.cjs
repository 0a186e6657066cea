// What each Node process and thread of a case runs first, so that the runner sees its requests and can lead them to its proxy.
'use strict';
const { appendFileSync } = require('node:fs');
const { hearStarts, hookChildren } = require('./children.cjs');
const { reportRequests } = require('./requests.cjs');

/** @typedef {import('./requests.cjs').Report} Report */

const MARK = Symbol.for('e2e.network');

/**
 * Each child is reported. One that runs the hook says so itself, and the runner knows that it cannot look into the others.
 * @param {Report} report @param {string | null} hook @param {Record<string, string>} variables For children that would lack them.
 */
function watchChildren(report, hook, variables) {
  hearStarts((pid, command) => report('started', { pid, command: command.slice(0, 4).map((it) => String(it).slice(0, 1000)) }));
  if (hook) hookChildren(hook, variables);
}

/** @param {{ file: string | null, hook: string | null, proxy: import('./sockets.cjs').Proxy | null }} settings `file` takes the reports. */
function install({ file, hook, proxy }) {
  if (MARK in globalThis || process.versions.deno || process.versions.bun) return; // their clients are not Node's
  Object.defineProperty(globalThis, MARK, { value: true });
  /** @type {Report} */
  const report = (event, facts) => {
    try { if (file) appendFileSync(file, `${JSON.stringify({ event, facts })}\n`); } catch { /* the case is over, or its sandbox forbids it */ }
  };
  if (proxy) require('./sockets.cjs').leadSockets(proxy);
  reportRequests(report);
  watchChildren(report, hook, proxy?.variables ?? {});
  report('hooked', { pid: process.pid });
}

module.exports = { install, watchChildren };
