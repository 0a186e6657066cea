// Runs a plan's scripts, once Electron knows the app's name and path, and before the app's first line.
'use strict';
const { app } = require('electron');
const { createRequire } = require('node:module');
const { report } = require('./runner.cjs');
const { onceTheAppIsFound } = require('./private.cjs');

/** @param {string[]} files */
function runAll(files) {
  for (const file of files) {
    try {
      createRequire(file)(file);
    } catch (/** @type {any} */ error) {
      report('require-threw', { file, text: String(error?.stack ?? error), summary: String(error) });
      process.kill(process.pid, 'SIGKILL'); // the app must not run without its stubs
    }
  }
}

/** @param {string[]} files */
function install(files) {
  if (app.getAppPath().endsWith('default_app.asar')) onceTheAppIsFound(() => runAll(files));
  else runAll(files);
}

module.exports = { install };
