// Runs before the app's preloads.
'use strict';
const { followPromises, noteMessages } = require('./ledger.cjs');
const { followNode } = require('./node.cjs');
const { followWeb } = require('./web.cjs');

/** @param {string} forThePage `followWeb()`, linked. A new window does not always wait for Playwright's scripts. */
function followPreload(forThePage) {
  const { ipcRenderer, webFrame } = require('electron');
  followWeb((ledger) => {
    const methods = Object.hasOwn(ipcRenderer, 'invoke') ? ipcRenderer : Object.getPrototypeOf(ipcRenderer);
    followPromises(ledger, 'call', methods, ['invoke'], ([channel]) => String(channel));
    noteMessages(ledger, methods, ['send', 'postMessage', 'sendToHost']);
    if (!process.sandboxed) followNode(ledger);
  });
  if (process.contextIsolated) webFrame.executeJavaScript(forThePage).catch(() => {}); // it may have scripts off
}

module.exports = { followPreload };
