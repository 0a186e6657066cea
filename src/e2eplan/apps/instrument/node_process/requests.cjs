// Tells of the requests that a Node process or thread makes, by Node's clients or Electron's, for a check that none was made.
'use strict';
const { subscribe } = require('node:diagnostics_channel');
const { ClientRequest } = require('node:http');
const { isMainThread, threadId } = require('node:worker_threads');
const { intercept } = require('../../electron/main_process/wrapping.cjs');

/** @typedef {(event: string, facts: object) => void} Report */
/** @typedef {((status: number | null, failure?: unknown) => void) & { key?: string }} End */

const MOST_BYTES = 2 ** 20; // that are told of one body

/** @type {WeakMap<object, End>} */
const ends = new WeakMap();
/** @type {Report} */
let report;
let count = 0;
/** A client of `http` tells of a request only once that is whole. @type {WeakMap<object, unknown[]>} */
const written = new WeakMap();
/** @type {WeakMap<End, number>} */
const sizes = new WeakMap();

/** @param {End | undefined} end @param {string | object | undefined} headers As lines, or by name. @param {unknown[]} chunks */
function tellSent(end, headers, chunks = []) {
  if (!end?.key) return;
  const bytes = Buffer.concat(chunks.flatMap((it) => (typeof it === 'string' ? [Buffer.from(it)] : it instanceof Uint8Array ? [it] : [])));
  const room = MOST_BYTES - (sizes.get(end) ?? 0);
  sizes.set(end, MOST_BYTES - room + bytes.length);
  const lines = typeof headers === 'string' ? headers.split('\r\n').slice(1) : Object.entries(headers ?? {}).map((pair) => pair.join(': '));
  if (room >= 0 && (lines.length || bytes.length)) report('sent', { key: end.key, headers: lines, body: bytes.toString('utf8', 0, room), is_cut: bytes.length > room });
}

/** @param {any} holder A request, or the prototype of some. @param {(request: object, chunk: unknown) => void} hear */
function hearWrites(holder, hear) {
  for (const name of ['write', 'end']) {
    const own = Object.hasOwn(holder, name) ? holder[name] : null;
    /** @this {object} @param {unknown[]} given */
    const value = function send(...given) {
      hear(this, given[0]);
      return Reflect.apply(own ?? Object.getPrototypeOf(holder)[name], this, given);
    };
    Object.defineProperty(holder, name, { value, writable: true, configurable: true });
  }
}

/** @param {any} request @param {End} end */
const tellWrites = (request, end) => hearWrites(request, (_, chunk) => tellSent(end, {}, [chunk]));

/** @param {unknown} method @param {string} url @returns {End} */
function begin(method, url) {
  // The app's own files and schemes are no traffic, and a tunnel's request is told by itself.
  if (!/^https?:/i.test(url) || method === 'CONNECT') return () => {};
  const key = `${process.pid} ${threadId} ${++count}`;
  report('request', { key, method: String(method ?? 'GET').toUpperCase(), url });
  /** @type {End} */
  const end = (status, failure) => report('response', { key, status, failure: failure === undefined ? null : String(failure) });
  return Object.assign(end, { key });
}

/** A request to a proxy has the whole address as its path. @param {string} origin @param {string} path */
const address = (origin, path) => (path.startsWith('/') ? origin + path : path);

/** @param {string} channel @param {(message: any) => void} hear */
const on = (channel, hear) => subscribe(channel, hear);

function followNode() {
  on('undici:request:create', ({ request }) => ends.set(request, begin(request.method, address(String(request.origin).replace(/\/$/, ''), request.path))));
  on('undici:client:sendHeaders', ({ request, headers }) => tellSent(ends.get(request), headers));
  on('undici:request:bodyChunkSent', ({ request, chunk }) => tellSent(ends.get(request), {}, [chunk]));
  on('undici:request:headers', ({ request, response }) => ends.get(request)?.(response.statusCode));
  on('undici:request:error', ({ request, error }) => ends.get(request)?.(null, error));
  hearWrites(ClientRequest.prototype, (request, chunk) => written.get(request)?.push(chunk) ?? written.set(request, [chunk]));
  on('http.client.request.start', ({ request }) => {
    ends.set(request, begin(request.method, address(`${request.protocol}//${request.getHeader('host') ?? request.host}`, request.path)));
    tellSent(ends.get(request), request.getHeaders(), written.get(request));
    written.delete(request);
  });
  on('http.client.response.finish', ({ request, response }) => ends.get(request)?.(response.statusCode));
  on('http.client.request.error', ({ request, error }) => ends.get(request)?.(null, error));
  on('http2.client.stream.created', ({ stream, headers }) => {
    const end = begin(headers[':method'], `${headers[':scheme']}://${headers[':authority'] ?? headers.host}${headers[':path']}`);
    ends.set(stream, end);
    tellSent(end, headers);
    tellWrites(stream, end);
  });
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
    const { setHeader } = made;
    made.setHeader = (/** @type {string} */ name, /** @type {string} */ value) => { tellSent(end, { [name]: value }); setHeader.call(made, name, value); };
    tellSent(end, wanted.headers);
    tellWrites(made, end);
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
    tellSent(end, Object.fromEntries(new Headers(options?.headers ?? wanted?.headers)), [options?.body]);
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
