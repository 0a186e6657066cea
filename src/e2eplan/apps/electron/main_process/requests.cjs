// Tells of the main process's requests and of the programs that it starts, for a check that no request was made.
'use strict';
const { watchChildren } = require('../../instrument/node_process/network.cjs');
const { reportRequests } = require('../../instrument/node_process/requests.cjs');
const { addPreloads } = require('./preloads.cjs');
const { report } = require('./runner.cjs');

/** @param {{ hook: string | null, variables: Record<string, string> }} settings Without a hook, the children are only named. */
function install({ hook, variables }) {
  reportRequests(report);
  watchChildren(report, hook, variables);
  if (hook) addPreloads(hook);
}

module.exports = { install };
