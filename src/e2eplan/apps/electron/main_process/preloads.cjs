// Has scripts of ours run before the app's own preloads, in every session, and keeps what they say from the app.
'use strict';
const { app } = require('electron');
const { inSomeVersions, intercept } = require('./wrapping.cjs');

/** @type {string[]} */
const ours = [];

/** For a process that has no session yet. @param {string[]} files */
const addPreloads = (...files) => { ours.push(...files); };

/** @param {string} file */
const isOurs = (file) => ours.includes(file);

/** The app cannot drop ours when it sets its own. `getPreloadScripts` must list them, as Electron itself asks it. @param {Electron.Session} given */
function preloadIn(given) {
  const session = inSomeVersions(given);
  const { unregisterPreloadScript, getPreloads, setPreloads } = session;
  if (getPreloads) session.getPreloads = () => getPreloads.call(session).filter((/** @type {string} */ file) => !isOurs(file));
  if (unregisterPreloadScript) {
    const ids = ours.map((filePath) => session.registerPreloadScript({ type: 'frame', filePath }));
    session.unregisterPreloadScript = (/** @type {string} */ id) => (ids.includes(id) ? undefined : unregisterPreloadScript.call(session, id));
  } else {
    session.setPreloads = (/** @type {string[]} */ files) => setPreloads.call(session, [...ours, ...files]);
    session.setPreloads([]);
  }
}

/** Our scripts in a page report through its console, which the app may be copying to its log. @param {string} name @param {any[]} given */
function isForTheRunner(name, given) {
  if (name === 'console-message') return /^e2e:(notification|printed|picker|clipboard) /.test(given[0]?.message ?? given[2]);
  return (name === 'ipc-message' || name === 'ipc-message-sync') && given[1]?.startsWith('e2e:');
}

/** @param {string[]} files */
function install(files) {
  addPreloads(...files);
  app.on('session-created', preloadIn);
  app.on('web-contents-created', (_event, contents) => {
    intercept(contents, (name, given, deliver) => !isForTheRunner(name, given) && deliver(...given));
  });
}

module.exports = { install, addPreloads };
