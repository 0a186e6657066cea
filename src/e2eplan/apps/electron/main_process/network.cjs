// For a plan that controls the network: keeps the main process and Chromium to the runner's proxy.
'use strict';
const electron = require('electron');
const { disableFeature } = require('../../instrument/node_process/chromium-features.cjs');
const { hearsSockets, leadSockets, markAsMain } = require('../../instrument/node_process/sockets.cjs');
const { answerNetOnline } = require('./private.cjs');
const { reportGap } = require('./runner.cjs');

/** @typedef {import('../../instrument/node_process/sockets.cjs').Proxy & { chromiumProxy: string, offline: boolean }} Settings */

/** @type {Settings | undefined} */
let settings;
/** For each session, whether its pages use the proxy, once that was asked. @type {Map<Electron.Session, Promise<void> | null>} */
const sessions = new Map();

// A proxy of the app's own choice would take its pages out of sight.
function keepChromiumsProxy() {
  const { app } = electron;
  app.setProxy = async () => {};
  app.on('session-created', (session) => {
    session.setProxy = async () => {};
    sessions.set(session, null);
  });
  app.on('web-contents-created', (_event, contents) => contents.once('dom-ready', () => proveSession(contents.session)));
  const { commandLine, commandLine: { appendSwitch, removeSwitch } } = app;
  /** @param {string} name */
  const isOfTheProxy = (name) => /^(--)?(no-)?proxy-/i.test(name);
  commandLine.appendSwitch = (name, ...rest) => { if (!isOfTheProxy(name)) appendSwitch.call(commandLine, name, ...rest); };
  commandLine.removeSwitch = (name) => { if (!isOfTheProxy(name)) removeSwitch.call(commandLine, name); };
}

/** @param {Electron.Session} session */
function proveSession(session) {
  const proved = sessions.get(session) ?? session.resolveProxy('https://example.invalid/').then((way) => {
    if (way !== `PROXY ${settings?.chromiumProxy}`) reportGap('network', `Chromium would send a request by way of \`${way}\`, and not through the runner`);
  });
  sessions.set(session, proved);
  return proved;
}

async function proof() {
  if (!settings) return;
  if (!hearsSockets(settings.port)) reportGap('network', 'a test of `net.connect` was not heard');
  await Promise.all([...sessions.keys()].map(proveSession));
}

/** @param {Settings} given */
function install(given) {
  settings = given;
  markAsMain();
  leadSockets(given);
  keepChromiumsProxy();
  if (given.loopback) disableFeature('RenderDocument'); // with it, a page that is offline forgets that as it navigates
  answerNetOnline(() => !given.offline);
  electron.net.isOnline = () => !given.offline;
}

const calls = {
  /** @param {boolean} offline */
  showOffline(offline) { Object.assign(settings ?? {}, { offline }); },
};
module.exports = { install, proof, calls };
