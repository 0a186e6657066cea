// For a plan that controls the network: leads every TCP connection to the runner's proxy, whichever Agent makes it.
// A socket keeps the server's `remotePort`, but not its `localPort`, and `localAddress` and `lookup` have no effect.
'use strict';
const electron = require('electron');
const net = require('node:net');
const { disableFeature } = require('../../instrument/node_process/chromium-features.cjs');
const { answerNetOnline } = require('./private.cjs');
const { isOurFrame, reportGap } = require('./runner.cjs');

/** @typedef {{ port: number, chromiumProxy: string, loopback: boolean, certificate: string | null, offline: boolean }} Settings */
/** Node has no public way to connect a socket later, or to name its peer. @typedef {net.Socket & { _undestroy?: () => void, _getpeername?: () => any }} Socket */

/** @type {(this: net.Socket, ...given: any[]) => net.Socket} */
let connect;
/** @type {Settings | undefined} */
let settings;
/** Set while the hook tests itself. @type {(() => void) | null} */
let hearEcho = null;
/** For each session, whether its pages use the proxy, once that was asked. @type {Map<Electron.Session, Promise<void> | null>} */
const sessions = new Map();

/** @param {string} host */
const isLoopback = (host) => /^((::ffff:)?127(\.\d+){3}|::1?|0\.0\.0\.0|(.+\.)?localhost)$/i.test(host);

function placeInTheApp() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  const lines = String(new Error().stack).split('\n');
  Error.stackTraceLimit = stackTraceLimit;
  return lines.find((line) => /^\s+at .*[/\\]/.test(line) && !/\bnode:|<anonymous>:/.test(line) && !isOurFrame(line))?.trim() ?? '';
}

/** `net.connect` hands on its arguments as a list of options and a callback. @param {any[]} given */
function argumentsOf(given) {
  const [first, second] = Array.isArray(given[0]) ? given[0] : given;
  const callback = given.flat().findLast((it) => typeof it === 'function');
  if (typeof first === 'object') return [first ?? {}, callback];
  return [{ port: first, host: typeof second === 'string' ? second : undefined }, callback];
}

/** Node would forget, as it makes the handle, that the app has ended the socket meanwhile. @param {Socket} socket @param {number} port */
function connectLate(socket, port) {
  socket._undestroy = () => {};
  connect.call(socket, { host: '127.0.0.1', port });
  delete socket._undestroy;
}

/** @param {Socket} socket @param {string} host @param {number} port */
function showPeer(socket, host, port) {
  socket._getpeername = () => {
    const real = /** @type {Socket} */ (net.Socket.prototype)._getpeername?.call(socket);
    return real.port ? { ...real, port, ...(net.isIP(host) && { address: host, family: `IPv${net.isIP(host)}` }) } : real;
  };
}

/** @param {string} code @param {string} target */
function refusal(code, target) {
  const [, address, port] = target.match(/^\[?(.*?)\]?:(\d+)$/) ?? [];
  if (code === 'ENOTFOUND') {
    return Object.assign(new Error(`getaddrinfo ${code} ${address}`), { code, syscall: 'getaddrinfo', hostname: address });
  }
  return Object.assign(new Error(`connect ${code} ${address}:${port}`), { code, syscall: 'connect', address, port: Number(port) });
}

/** @param {Socket} socket @param {string} host @param {number} port @param {number} proxyPort */
function askTheProxy(socket, host, port, proxyPort) {
  const asking = connect.call(new net.Socket(), proxyPort, '127.0.0.1');
  const name = host.includes(':') ? `[${host}]` : encodeURI(host);
  asking.write(`OPEN ${name}:${port} ${encodeURIComponent(placeInTheApp())}\r\n\r\n`);
  let reply = '';
  const unanswered = () => socket.destroy(refusal('ECONNREFUSED', `${name}:${port}`));
  asking.on('error', () => {}).on('close', unanswered);
  // A client that heeds proxy variables names its server only later, so a refusal may follow the port.
  asking.on('data', (data) => {
    reply += data;
    if (!reply.endsWith('\r\n\r\n')) return;
    const [, status, answer, target] = reply.split(/\s/);
    reply = '';
    asking.off('close', unanswered).unref();
    if (status === '200' && !socket.destroyed) return connectLate(socket, Number(answer));
    asking.destroy();
    if (status !== '200') socket.destroy(refusal(answer, target));
  });
}

/** @param {Settings} settings */
function leadSockets({ loopback, port: proxyPort }) {
  ({ connect } = net.Socket.prototype);
  /** @this {Socket} @param {any[]} given */
  net.Socket.prototype.connect = function connectThroughTheProxy(...given) {
    if (hearEcho) {
      hearEcho();
      return this;
    }
    const [wanted, callback] = argumentsOf(given);
    const host = String(wanted.host || 'localhost');
    const port = Number(wanted.port);
    const isSpared = isLoopback(host) && !loopback && port !== proxyPort;
    delete this._getpeername;
    if (wanted.path || !(port > 0 && port < 65536) || isSpared) return connect.apply(this, given);

    askTheProxy(this, host, port, proxyPort);
    if (this.destroyed) this._undestroy?.(); // a socket may be connected again
    showPeer(this, host, port);
    Object.assign(this, { connecting: true }); // so that writes wait
    if (callback) this.once('connect', callback);
    return this;
  };

  // NODE_USE_ENV_PROXY is meant for children. Here it would make Node rewrite each request's path and headers.
  for (const client of /** @type {any[]} */ ([require('node:http'), require('node:https')])) {
    const { proxyEnv, ...options } = client.globalAgent.options;
    if (proxyEnv) client.globalAgent = new client.Agent(options);
  }
}

/** A fuse can turn NODE_EXTRA_CA_CERTS off. A client that names its own authorities keeps to them. @param {string} certificate */
function trust(certificate) {
  const tls = require('node:tls');
  const { createSecureContext } = tls;
  Object.assign(tls, {
    /** @param {import('node:tls').SecureContextOptions} [options] */
    createSecureContext(options) {
      const made = createSecureContext(options);
      if (!options?.ca) made.context.addCACert(certificate);
      return made;
    },
  });
}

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

/** @param {number} proxyPort */
function proveSockets(proxyPort) {
  let isHeard = false;
  hearEcho = () => { isHeard = true; };
  try { net.connect(proxyPort, '127.0.0.1').on('error', () => {}).destroy(); } finally { hearEcho = null; }
  if (!isHeard) reportGap('network', 'a test of `net.connect` was not heard');
}

async function proof() {
  if (!settings) return;
  proveSockets(settings.port);
  await Promise.all([...sessions.keys()].map(proveSession));
}

/** @param {Settings} given */
function install(given) {
  settings = given;
  leadSockets(given);
  if (given.certificate) trust(given.certificate);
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
