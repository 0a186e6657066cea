// Requests and open connections, by the interfaces that pages, workers and Node have in common.
'use strict';
const { changeNavigator } = require('../browser/dom.cjs');
const { keepChunksApart } = require('../core/stream-chunks.cjs');
const { followPromises, wrap } = require('./ledger.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

/** A poller's query often differs by a counter or the time. @param {unknown} url */
function address(url) {
  const [written, base] = [String(url).slice(0, 300).replace(/\?.*/s, ''), globalThis.location?.href];
  return URL.canParse(written, base) ? new URL(written, base).href : written;
}
const requestLine = (/** @type {unknown} */ method, /** @type {unknown} */ url) => `${String(method ?? 'GET').toUpperCase()} ${address(url)}`;
const fetchLine = (/** @type {any[]} */ [wanted, options]) => requestLine(options?.method ?? wanted?.method, wanted?.url ?? wanted);

/**
 * A reply's body is busy while its parts keep coming.
 * @param {Ledger} ledger @param {string} url @returns {(isLast: boolean) => void} To call at each part.
 */
function streamNoter(ledger, url) {
  let /** @type {import('./ledger.cjs').Piece | undefined} */ piece;
  return (isLast) => {
    piece?.cancel();
    piece = ledger.begin('stream', url, {});
    if (isLast) piece.end();
  };
}

/** @param {Ledger} ledger */
function followStreams(ledger) {
  let latest = ''; // a reader does not know its response, and is made soon after that comes
  const noters = new WeakMap();
  wrap(globalThis, 'fetch', (fetch, given) => fetch(...given).then((/** @type {Response} */ response) => {
    latest = address(response.url);
    return keepChunksApart(response);
  }));
  wrap(ReadableStreamDefaultReader.prototype, 'read', (read, _given, reader) => {
    if (!noters.has(reader)) noters.set(reader, streamNoter(ledger, latest));
    return read().then((/** @type {{ done: boolean }} */ part) => { noters.get(reader)(part.done); return part; });
  });
}

/** @param {Ledger} ledger */
function followOlderRequests(ledger) {
  const lines = new WeakMap();
  const methods = globalThis.XMLHttpRequest?.prototype;
  wrap(methods, 'open', (open, given, request) => { open(...given); lines.set(request, requestLine(given[0], given[1])); });
  wrap(methods, 'send', (send, given, request, trace) => {
    send(...given);
    if (request.readyState === request.DONE) return;
    request.addEventListener('loadend', ledger.begin('request', lines.get(request) ?? '', trace).end, { once: true });
  });
}

/** Only its timing entry tells that a beacon has arrived. @param {Ledger} ledger */
function followBeacons(ledger) {
  changeNavigator((navigator) => wrap(Object.getPrototypeOf(navigator), 'sendBeacon', (send, given, _navigator, trace) => {
    if (!send(...given)) return false;
    const [url, { end }] = [address(given[0]), ledger.begin('request', requestLine('POST', given[0]), trace)];
    new PerformanceObserver((entries, observer) => {
      if (!entries.getEntries().some(({ name }) => address(name) === url)) return;
      observer.disconnect();
      end();
    }).observe({ type: 'resource' });
    return true;
  }));
}

/** A connection is busy as it opens, from a message until the next reply, and while messages come. @param {Ledger} ledger @param {string} name */
function followConnections(ledger, name) {
  const Real = Reflect.get(globalThis, name);
  if (!Real) return;
  wrap(Real.prototype, 'send', (send, given, socket, trace) => {
    send(...given);
    const { end } = ledger.begin('question', address(socket.url), trace);
    for (const event of ['message', 'close']) socket.addEventListener(event, end, { once: true });
  });
  /** @type {ProxyHandler<any>['construct']} */
  const construct = (_real, given, kind) => {
    const connection = Reflect.construct(Real, given, kind);
    const { end } = ledger.begin('request', requestLine('GET', connection.url), {});
    for (const event of ['open', 'error']) connection.addEventListener(event, end);
    connection.addEventListener('message', () => ledger.begin('output', address(connection.url), {}).end());
    return connection;
  };
  Reflect.set(globalThis, name, Real.prototype.constructor = new Proxy(Real, { construct }));
}

/** @param {Ledger} ledger */
function followRequests(ledger) {
  followStreams(ledger);
  followPromises(ledger, 'request', globalThis, ['fetch'], fetchLine);
  if (!('XMLHttpRequest' in globalThis || 'ServiceWorkerGlobalScope' in globalThis)) return; // Node would load its whole client for the rest
  const readers = ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData'];
  followPromises(ledger, 'request', Response.prototype, readers, (_given, response) => `the rest of ${address(response.url)}`);
  followOlderRequests(ledger);
  for (const name of ['WebSocket', 'EventSource']) followConnections(ledger, name);
}

module.exports = { fetchLine, followBeacons, followRequests, requestLine, streamNoter };
