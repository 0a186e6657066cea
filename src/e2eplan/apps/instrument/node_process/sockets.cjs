// Leads every TCP connection of a Node process or thread to the runner's proxy, whichever Agent makes it.
// A socket keeps the server's `remotePort`, but not its `localPort`, and `localAddress` and `lookup` have no effect.
'use strict';
const net = require('node:net');
const { join } = require('node:path');
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');

/** @typedef {{ port: number, loopback: boolean, certificate: string | null, variables: Record<string, string> }} Proxy */
/** Node has no public way to connect a socket later, or to name its peer. @typedef {net.Socket & { _undestroy?: () => void, _getpeername?: () => any }} Socket */

const OURS = join(__dirname, '../../');
const IS_MAIN = 'e2e.main';
/** @type {(this: net.Socket, ...given: any[]) => net.Socket} */
let connect;
/** Set while the hook tests itself. @type {(() => void) | null} */
let hearEcho = null;

/** @param {string} host */
const isLoopback = (host) => /^((::ffff:)?127(\.\d+){3}|::1?|0\.0\.0\.0|(.+\.)?localhost)$/i.test(host);

function placeInTheApp() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  const lines = String(new Error().stack).split('\n');
  Error.stackTraceLimit = stackTraceLimit;
  return lines.find((line) => /^\s+at .*[/\\]/.test(line) && !/\bnode:|<anonymous>:/.test(line) && !line.includes(OURS))?.trim() ?? '';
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
  asking.write(`OPEN ${name}:${port} ${encodeURIComponent(placeInTheApp())}\r\n${getEnvironmentData(IS_MAIN) ? 'main\r\n' : ''}\r\n`);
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

/** @param {Proxy} proxy */
function leadSockets({ loopback, port: proxyPort, certificate }) {
  if (certificate) trust(certificate);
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

  // NODE_USE_ENV_PROXY is meant for a Node that we cannot hook. Here it would make Node rewrite each request's path and headers.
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

/** Whether `net.connect` still comes our way. @param {number} proxyPort */
function hearsSockets(proxyPort) {
  let isHeard = false;
  hearEcho = () => { isHeard = true; };
  try { net.connect(proxyPort, '127.0.0.1').on('error', () => {}).destroy(); } finally { hearEcho = null; }
  return isHeard;
}

/** The proxy is told that this process, with its threads, is Electron's main one. */
const markAsMain = () => setEnvironmentData(IS_MAIN, true);

module.exports = { hearsSockets, leadSockets, markAsMain };
