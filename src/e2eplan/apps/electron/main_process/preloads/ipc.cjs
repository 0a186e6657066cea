// Runs before the app's preloads, for an `ipc` fixture.
'use strict';
const { ipcRenderer } = require('electron');

// The main process hears an `invoke` only if it has a handler, so it is told of each channel first.
const announced = new Set();
const methods = Object.hasOwn(ipcRenderer, 'invoke') ? ipcRenderer : Object.getPrototypeOf(ipcRenderer);
const [send, { invoke }] = [ipcRenderer.send.bind(ipcRenderer), methods];
/** @param {unknown} channel @param {unknown[]} args */
methods.invoke = function announcedInvoke(channel, ...args) {
  if (typeof channel === 'string' && !announced.has(channel)) send('e2e:will-invoke', channel);
  announced.add(channel);
  return invoke.call(this, channel, ...args);
};

// By these the tap proves that it hears.
ipcRenderer.send('e2e:echo');
ipcRenderer.postMessage('e2e:echo', null);
ipcRenderer.invoke('e2e:echo').catch(() => {});
ipcRenderer.sendSync('e2e:echo');
