// Tells of the requests that a Node process or thread makes, by Node's clients or Electron's, for a check that none was made.
'use strict';
const { subscribe } = require('node:diagnostics_channel');
const { isMainThread, threadId } = require('node:worker_threads');
const { intercept } = require('../../electron/main_process/wrapping.cjs');

/** @typedef {(event: string, facts: object) => void} Report */
/** @typedef {(status: number | null, failure?: unknown) => void} End */

/** @type {WeakMap<object, End>} */
const ends = new WeakMap();
/** @type {Report} */
let report;
let count = 0;

/** @param {unknown} method @param {string} url @returns {End} */
function begin(method, url) {
  // The app's own files and schemes are no traffic, and a tunnel's request is told by itself.
  if (!/^https?:/i.test(url) || method === 'CONNECT') return () => {};
  const key = `${process.pid} ${threadId} ${++count}`;
  report('request', { key, method: String(method ?? 'GET').toUpperCase(), url });
  return (status, failure) => report('response', { key, status, failure: failure === undefined ? null : String(failure) });
}

/** A request to a proxy has the whole address as its path. @param {string} origin @param {string} path */
const address = (origin, path) => (path.startsWith('/') ? origin + path : path);

/** @param {string} channel @param {(message: any) => void} hear */
const on = (channel, hear) => subscribe(channel, hear);

function followNode() {
  on('undici:request:create', ({ request }) => ends.set(request, begin(request.method, address(String(request.origin).replace(/\/$/, ''), request.path))));
  on('undici:request:headers', ({ request, response }) => ends.get(request)?.(response.statusCode));
  on('undici:request:error', ({ request, error }) => ends.get(request)?.(null, error));
  on('http.client.request.start', ({ request }) => {
    ends.set(request, begin(request.method, address(`${request.protocol}//${request.getHeader('host') ?? request.host}`, request.path)));
  });
  on('http.client.response.finish', ({ request, response }) => ends.get(request)?.(response.statusCode));
  on('http.client.request.error', ({ request, error }) => ends.get(request)?.(null, error));
  on('http2.client.stream.created', ({ stream, headers }) => ends.set(stream, begin(headers[':method'], `${headers[':scheme']}://${headers[':authority'] ?? headers.host}${headers[':path']}`)));
  on('http2.client.stream.finish', ({ stream, headers }) => ends.get(stream)?.(headers[':status']));
}

/** In the main process, `net.fetch` and a session's `fetch` come through here too. */
function followNet() {
  const { net } = require('electron');
  const real = net.request;
  net.request = function request(/** @type {any} */ wanted, /** @type {any[]} */ ...rest) {
    const made = Reflect.apply(real, this, [wanted, ...rest]);
    const { method, url, protocol = 'http:', host, hostname, port, path = '/' } = typeof wanted === 'string' ? /** @type {any} */ ({ url: wanted }) : wanted;
    const end = begin(method, url ?? `${protocol}//${host ?? hostname + (port ? `:${port}` : '')}${path}`);
    intercept(made, (name, given, deliver) => {
      if (name === 'response') end(given[0].statusCode);
      if (name === 'error' || name === 'abort') end(null, given[0] ?? name);
      return deliver(...given);
    });
    return made;
  };
}

function followNetOfAUtility() {
  followNet();
  const { net } = require('electron');
  const { fetch } = net;
  net.fetch = (/** @type {any} */ wanted, options) => {
    const end = begin(options?.method ?? wanted?.method, String(wanted?.url ?? wanted));
    return fetch(wanted, options).then((reply) => { end(reply.status); return reply; }, (error) => { end(null, error); throw error; });
  };
}

/** @param {Report} to */
function reportRequests(to) {
  report = to;
  followNode();
  if (isMainThread && process.type === 'browser') followNet();
  if (isMainThread && process.type === 'utility') process.nextTick(followNetOfAUtility); // it has no `electron` yet
}

module.exports = { reportRequests };
