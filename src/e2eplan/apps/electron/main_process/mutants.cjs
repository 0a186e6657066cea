// Passes a mutant on to the preloads and to child processes.
// A sandboxed preload is read by Electron's native code, so Electron is given the path of a changed copy.
'use strict';
const { app } = require('electron');
const { readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { hookChildren } = require('../../instrument/node_process/children.cjs');
const { changed } = require('../../instrument/node_process/mutate.cjs');
const { addPreloads } = require('./preloads.cjs');
const { beforePreloadIsRead } = require('./private.cjs');
const { inSomeVersions } = require('./wrapping.cjs');

/** @typedef {{ hook: string, mutation: import('../../instrument/node_process/mutate.cjs').Mutation }} InPages */

/** @param {InPages} inPages */
function changePreloads({ hook, mutation }) {
  let copies = 0;
  /** @param {string} file */
  function changedCopy(file) {
    let source = '';
    try { source = readFileSync(file, 'utf8'); } catch { return file; } // Electron reports that itself
    const edited = file.endsWith('.mjs') ? source : changed(source, mutation); // a module is never sandboxed
    if (edited === source) return file;
    const copy = path.join(path.dirname(hook), `mutant-${process.pid}-${++copies}-${path.basename(file)}`);
    writeFileSync(copy, `if (process.sandboxed) (function () {${edited}\n}).call(this); else require(${JSON.stringify(file)});`);
    return copy;
  }

  addPreloads(hook);
  beforePreloadIsRead((preferences) => {
    const { preload } = preferences;
    if (typeof preload !== 'string' || !Reflect.set(preferences, 'preload', changedCopy(preload))) return;
    queueMicrotask(() => { preferences.preload = preload; }); // the object is the app's
  });
  app.on('session-created', (given) => {
    const session = inSomeVersions(given);
    const { registerPreloadScript, setPreloads } = session;
    if (!registerPreloadScript) session.setPreloads = (/** @type {string[]} */ files) => setPreloads.call(session, files.map(changedCopy));
    else session.registerPreloadScript = (/** @type {any} */ script) => registerPreloadScript.call(session, { ...script, filePath: changedCopy(script.filePath) });
  });
}

/** @param {{ inPages: InPages | null, inChildren: string | null, intercepts: boolean }} settings */
function install({ inPages, inChildren, intercepts }) {
  // While DevTools intercepts any request, others fail at random in a session that has no listener (electron#50678).
  if (intercepts) app.on('session-created', (session) => session.webRequest.onBeforeRedirect(() => {}));
  if (inPages) changePreloads(inPages);
  if (inChildren) hookChildren(inChildren);
}

module.exports = { install };
