// The sources of a page, of its preloads and of a web worker.
'use strict';
const { followPromises, keepLedger, noteMessages, wrap } = require('./ledger.cjs');
const { followBeacons, followRequests } = require('./requests.cjs');
const { followTimeoutSignals, followTimers } = require('./timers.cjs');

/** @typedef {import('./ledger.cjs').Ledger} Ledger */

const STORES = ['Blob', 'Cache', 'CacheStorage', 'Clipboard', 'FileSystemDirectoryHandle', 'FileSystemFileHandle',
  'FileSystemWritableFileStream', 'HTMLImageElement', 'OffscreenCanvas', 'StorageManager', 'SubtleCrypto'];
const RACING = ['call', 'file', 'frame', 'question', 'request', 'timer'];
const NO_FRAME_MS = 100;
const BRIEF_MS = 150; // a shorter timeout is a pause in what began the animation; libraries set longer ones all the time
const SHORT_MS = 1000;
const PRESS_MS = 80; // for which a hand holds a button down
const FAINT = 0.2;
const LEGIBLE_PIXELS = 8;

/** @param {string} name @returns {any} */
const methodsOf = (name) => Reflect.get(globalThis, name)?.prototype;

/** @param {Ledger} ledger */
function followStorage(ledger) {
  for (const methods of STORES.map(methodsOf).filter(Boolean)) {
    const own = Object.entries(Object.getOwnPropertyDescriptors(methods));
    followPromises(ledger, 'file', methods, own.filter(([name, it]) => it.value && name !== 'constructor').map(([name]) => name));
  }
  followPromises(ledger, 'file', WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']);
  /** @param {string} owner @param {string[]} names @param {string[]} ends The events, of its result or else of itself. */
  const untilEvent = (owner, names, ends) => names.forEach((name) => wrap(methodsOf(owner), name, (call, given, self, trace) => {
    const result = call(...given);
    const { end } = ledger.begin('file', `${owner}.${name}`, trace, { key: name });
    for (const event of ends) (result ?? self).addEventListener(event, end, { once: true });
    return result;
  }));
  untilEvent('IDBFactory', ['open', 'deleteDatabase'], ['success', 'error', 'blocked']);
  untilEvent('IDBDatabase', ['transaction'], ['complete', 'abort']);
  untilEvent('FileReader', ['readAsArrayBuffer', 'readAsDataURL', 'readAsText'], ['loadend']);
  wrap(methodsOf('HTMLCanvasElement'), 'toBlob', (call, [take, ...rest], _self, trace) => {
    if (typeof take !== 'function') return call(take, ...rest);
    const { end } = ledger.begin('file', 'HTMLCanvasElement.toBlob', trace, { key: 'toBlob' });
    try {
      return call((/** @type {Blob | null} */ blob) => { end(); take(blob); }, ...rest);
    } catch (error) {
      end();
      throw error;
    }
  });
}

/** @param {Ledger} ledger */
function followMessages(ledger) {
  for (const name of ['BroadcastChannel', 'DedicatedWorkerGlobalScope', 'MessagePort', 'ServiceWorker', 'Worker']) noteMessages(ledger, methodsOf(name), ['postMessage']);
  // A window's own `postMessage` tells who called it, so that is left alone.
  addEventListener('message', () => ledger.begin('message', '', {}).end(), true);
  wrap(methodsOf('Scheduler'), 'postTask', (post, given, _self, trace) => {
    const piece = ledger.begin('timer', '', trace, { seconds: (given[1]?.delay ?? 0) / 1000 });
    return post(...given).finally(piece.end);
  });
  for (const name of ['Worker', 'SharedWorker'].filter((it) => it in globalThis)) {
    const Real = Reflect.get(globalThis, name);
    /** @type {ProxyHandler<any>['construct']} */
    const construct = (_real, given, kind) => {
      const worker = Reflect.construct(Real, given, kind);
      const { end } = ledger.begin('worker', String(given[0]).slice(0, 200), {});
      for (const event of ['message', 'error']) worker.addEventListener(event, end, { once: true });
      return worker;
    };
    Reflect.set(globalThis, name, Real.prototype.constructor = new Proxy(Real, { construct }));
  }
}

/** Whether it has only just begun, on some text that cannot be seen yet. @param {Animation} animation */
function isBringingIn({ currentTime, effect }) {
  const { target } = /** @type {KeyframeEffect} */ (effect);
  if (Number(currentTime) > SHORT_MS || !target?.textContent.trim()) return false;
  const { opacity, visibility } = getComputedStyle(target);
  const { left, top, right, bottom } = target.getBoundingClientRect();
  const inView = Math.min(Math.min(right, innerWidth) - Math.max(left, 0), Math.min(bottom, innerHeight) - Math.max(top, 0));
  return Number(opacity) < FAINT || visibility !== 'visible' || inView < LEGIBLE_PIXELS;
}

/** The page keeps the list of these itself, so they are noted only as the runner asks. @param {Ledger} ledger */
function animationsNoter(ledger) {
  const /** @type {Map<Animation, import('./ledger.cjs').Piece>} */ pending = new Map();
  const lengthOf = (/** @type {Animation} */ it) => Number(it.effect?.getComputedTiming().endTime);
  const counts = (/** @type {Animation} */ it) => it.playState === 'running' && (lengthOf(it) <= SHORT_MS || isBringingIn(it));
  return () => {
    for (const [animation, piece] of pending) if (!counts(animation) && pending.delete(animation)) piece.end();
    for (const animation of document.getAnimations().filter((it) => !pending.has(it) && counts(it))) {
      const { target } = /** @type {KeyframeEffect} */ (animation.effect);
      const name = Reflect.get(animation, 'animationName') ?? Reflect.get(animation, 'transitionProperty') ?? animation.id;
      const what = `${name} of ${[target?.localName, ...target?.classList ?? []].slice(0, 3).join('.')}`;
      pending.set(animation, ledger.begin('animation', what, {}, { seconds: Math.min(lengthOf(animation), SHORT_MS) / 1000 }));
    }
  };
}

/** For `animations: fast`. Only events reach the ledgers of both a page and its preload. @param {Ledger} ledger */
function followShortening(ledger) {
  addEventListener('e2e:shortened', () => ledger.begin('shortened', '', {}).end());
  addEventListener('e2e:raced', (event) => {
    const ms = Math.min(/** @type {CustomEvent} */ (event).detail, BRIEF_MS);
    if (ledger.begunWithin(SHORT_MS).some(({ kind, seconds }) => RACING.includes(kind) && Math.round(seconds * 1000) < ms)) event.preventDefault();
  });
}

/** Tells `aim.cjs` of a timer that a blur has set, and that would fire before a hand lets go. @param {Ledger} ledger */
function followBlurs(ledger) {
  const now = performance.now.bind(performance);
  let blurredAt = 0;
  addEventListener('blur', () => { blurredAt = now(); }, true);
  addEventListener('focusout', () => {
    const timers = ledger.begunWithin(now() - blurredAt + 1).filter(({ kind, seconds }) => /timer|frame/.test(kind) && seconds * 1000 <= PRESS_MS);
    if (timers.length) dispatchEvent(new CustomEvent('e2e:blurred', { detail: timers.map((it) => it.seconds) }));
  });
}

/** @param {Ledger} ledger */
function followValidation(ledger) {
  addEventListener('invalid', (event) => {
    const { name, id, localName, validationMessage } = /** @type {HTMLInputElement} */ (event.target);
    ledger.begin('invalid', `\`${name || id || localName}\` ("${validationMessage}")`, {}).end();
  }, true);
}

/** @param {Ledger} ledger */
function followLoading(ledger) {
  if (document.readyState === 'complete') return;
  const { end } = ledger.begin('load', location.href.slice(0, 200), {});
  document.addEventListener('readystatechange', () => { if (document.readyState === 'complete') end(); });
}

/** @param {(ledger: Ledger) => void} [followMore] For a preload, whose document is its page's business. */
function followWeb(followMore) {
  if (globalThis.matchMedia?.('(scripting: none)').matches) return; // it would never answer
  keepLedger((ledger) => {
    const { setTimeout, requestAnimationFrame } = globalThis;
    const hasPage = 'document' in globalThis && !(followMore && process.contextIsolated);
    const noteAnimations = hasPage ? animationsNoter(ledger) : () => {};
    // Unlike a timer, a message waits its turn behind those that the app has sent itself.
    const { port1, port2 } = new MessageChannel();
    const post = port2.postMessage.bind(port2);
    const /** @type {((value: unknown) => void)[]} */ waiting = [];
    port1.onmessage = () => waiting.shift()?.(null);
    const ofThePage = hasPage ? [followBlurs, followLoading, followValidation] : [];
    for (const follow of [followRequests, followBeacons, followStorage, followMessages, followShortening, followTimeoutSignals, followMore, ...ofThePage]) follow?.(ledger);
    followTimers(ledger, globalThis);
    return async (frame) => {
      if (frame && hasPage && window === top && !document.hidden) await new Promise((resolve) => { requestAnimationFrame(resolve); setTimeout(resolve, NO_FRAME_MS); });
      await new Promise((resolve) => { waiting.push(resolve); post(null); });
      noteAnimations();
    };
  });
}

module.exports = { followWeb };
