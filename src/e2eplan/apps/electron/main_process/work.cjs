// What the main process is busy with beyond Node's own work: Electron's requests, utility processes, windows and downloads.
'use strict';
const electron = require('electron');
const { keepChunksApart } = require('../../core/stream-chunks.cjs');
const { followPromises, noteMessages, wrap } = require('../../rest/ledger.cjs');
const { followChild, followNodeWorld, followRequest, overhear } = require('../../rest/node.cjs');
const { fetchLine, requestLine } = require('../../rest/requests.cjs');
const { report } = require('./runner.cjs');

/** @typedef {import('../../rest/ledger.cjs').Ledger} Ledger */

const SESSION_WORK = ['clearCache', 'clearData', 'clearStorageData'];
const CONTENTS_WORK = ['capturePage', 'printToPDF', 'savePage'];
const INPUT = ['mouseDown', 'mouseUp', 'rawKeyDown', 'keyDown'];
const AFTER_INPUT_MS = 500;
const { uptime } = process; // which no `clock` moves

/**
 * Pages announce much that nobody need hear, as they load or in passing. What a person's click or key sends is meant to arrive.
 * @param {Ledger} ledger @param {Electron.WebContents} contents
 */
function followUnheard(ledger, contents) {
  const heardOnce = new Set();
  let inputAt = -Infinity;
  overhear(contents, ['input-event', 'did-navigate'], (name, _event, input) => {
    if (name === 'did-navigate') inputAt = -Infinity;
    else if (INPUT.includes(input.type)) inputAt = uptime();
  });
  overhear(contents, ['ipc-message'], (name, event, channel) => {
    const isHeard = contents.listenerCount(name) || [electron.ipcMain, contents.ipc, event.senderFrame?.ipc].some((it) => it?.listenerCount(channel));
    if (isHeard) heardOnce.add(channel);
    if (isHeard || channel.startsWith('e2e:')) return;
    ledger.begin('unheard', channel, {}).end();
    const isALibrarys = channel.startsWith('_');
    if ((uptime() - inputAt) * 1000 < AFTER_INPUT_MS && !heardOnce.has(channel) && !isALibrarys) report('unheard', { channel });
  });
}

/** @param {Ledger} ledger @param {Electron.WebContents} contents */
function followContents(ledger, contents) {
  // One that has just been made is about to load.
  let loading = ledger.begin('window', '', {});
  contents.on('did-start-navigation', ({ url, isSameDocument, isMainFrame }) => {
    if (isSameDocument || !isMainFrame) return;
    loading.end();
    if (!url.startsWith('devtools:')) loading = ledger.begin('load', url.slice(0, 200), {});
  });
  contents.on('did-stop-loading', () => loading.end()).on('destroyed', () => loading.end());
  followUnheard(ledger, contents);
  noteMessages(ledger, contents, ['send', 'postMessage']);
  followPromises(ledger, 'file', contents, CONTENTS_WORK);
}

/** @param {Ledger} ledger @param {Electron.Session} session */
function followSession(ledger, session) {
  wrap(session, 'fetch', (fetch, given) => fetch(...given).then(keepChunksApart));
  followPromises(ledger, 'request', session, ['fetch'], fetchLine);
  followPromises(ledger, 'file', session, SESSION_WORK);
  followPromises(ledger, 'file', session.cookies, ['get', 'set', 'remove', 'flushStore']);
  session.on('will-download', (_event, item) => item.once('done', ledger.begin('download', item.getFilename(), {}).end));
}

/** @param {Ledger} ledger */
function followNet(ledger) {
  wrap(electron.net, 'request', (request, given, _self, trace) => {
    const [{ method, url, hostname, host, path } = {}] = typeof given[0] === 'string' ? [{ url: given[0] }] : given;
    return followRequest(ledger, request(...given), requestLine(method, url ?? `${hostname ?? host}${path ?? ''}`), trace);
  });
}

/** @param {Ledger} ledger */
function followElectron(ledger) {
  const { app, utilityProcess } = electron;
  app.on('web-contents-created', (_event, contents) => followContents(ledger, contents));
  app.on('session-created', (session) => followSession(ledger, session));
  process.nextTick(followNet, ledger); // after the hook for the network, which must be the first to use `net`
  wrap(utilityProcess, 'fork', (fork, given, _self, trace) => {
    const child = fork(...given);
    followChild(ledger, child, String(given[0]), trace);
    return child;
  });
}

const install = () => followNodeWorld(followElectron);

module.exports = { install };
