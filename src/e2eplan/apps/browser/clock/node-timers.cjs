// Puts Node's timers on a clock: in the main process, and in a page or a preload that has Node.
'use strict';

/** Returns the new functions. It loads Node's modules only now, as a sandboxed preload has none. @param {ReturnType<typeof import('./clock.cjs').makeClock>} clock */
function clockNode(clock) {
  const timers = require('node:timers');
  const promises = require('node:timers/promises');
  const { AsyncResource } = require('node:async_hooks');
  const { promisify } = require('node:util');
  const real = { ...timers };
  const realPromises = { ...promises };
  const byNumber = new Map();
  let numbered = 2 ** 30; // far above those of real timers

  class Timeout {
    #timer;

    /** @type {number | undefined} */ #number;

    #closed = false;

    /** @param {Function} callback @param {number} delay @param {unknown[]} given @param {boolean} repeats */
    constructor(callback, delay, given, repeats) {
      const run = AsyncResource.bind(() => {
        if (!repeats) byNumber.delete(this.#number);
        callback.apply(this, given);
      });
      this.#timer = clock.timer(run, delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1, repeats);
    }

    ref() { this.#timer.keepAlive(true); return this; }

    unref() { this.#timer.keepAlive(false); return this; }

    hasRef() { return this.#timer.keepsAlive(); }

    refresh() { if (!this.#closed) this.#timer.restart(); return this; }

    close() { this.#closed = true; this.#timer.cancel(); byNumber.delete(this.#number); return this; }

    [Symbol.dispose]() { this.close(); }

    [Symbol.toPrimitive]() { byNumber.set(this.#number ??= ++numbered, this); return this.#number; }
  }

  /** Node's own limits, as on a `fetch`, wait for things that stay on real time. @param {Function} called */
  function isCalledByNode(called) {
    const { prepareStackTrace, stackTraceLimit } = Error;
    const trace = { stack: '' };
    Object.assign(Error, { prepareStackTrace: (/** @type {Error} */ _error, /** @type {NodeJS.CallSite[]} */ frames) => frames[0]?.getFileName(), stackTraceLimit: 1 });
    Error.captureStackTrace(trace, called);
    const file = trace.stack;
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    return file?.startsWith('node:');
  }
  /** @param {'setTimeout' | 'setInterval'} name @param {boolean} repeats @returns {(callback: any, delay: number, ...given: any[]) => unknown} */
  const setter = (name, repeats) => function set(callback, delay, ...given) {
    if (typeof callback !== 'function' || isCalledByNode(set)) return real[name](callback, delay, ...given);
    return new Timeout(callback, delay, given, repeats);
  };
  function clear(/** @type {any} */ timer) {
    const ours = timer instanceof Timeout ? timer : typeof timer !== 'object' && byNumber.get(Number(timer));
    if (ours) ours.close();
    else real.clearTimeout(timer);
  }
  const made = { setTimeout: setter('setTimeout', false), setInterval: setter('setInterval', true), clearTimeout: clear, clearInterval: clear };
  Object.assign(timers, made);

  const aborted = (/** @type {AbortSignal | undefined} */ signal) => realPromises.setTimeout(0, /** @type {never} */ (null), { signal }); // rejects with Node's own error
  promises.setTimeout = (delay = 1, /** @type {any} */ value, { signal, ref = true } = {}) => (signal?.aborted ? aborted(signal) : new Promise((resolve) => {
    const abort = () => { timeout.close(); resolve(aborted(signal)); };
    const timeout = new Timeout(() => { signal?.removeEventListener('abort', abort); resolve(value); }, delay, [], false);
    if (!ref) timeout.unref();
    signal?.addEventListener('abort', abort, { once: true });
  }));
  /** @returns {AsyncGenerator<any, undefined>} */
  promises.setInterval = async function* ticks(delay = 1, /** @type {any} */ value, { signal, ref = true } = {}) {
    let owed = 0;
    let wake = () => {};
    const abort = () => wake();
    const interval = new Timeout(() => { owed += 1; wake(); }, delay, [], true);
    if (!ref) interval.unref();
    signal?.addEventListener('abort', abort);
    try {
      while (!signal?.aborted) {
        if (!owed) await new Promise((resolve) => { wake = () => resolve(null); });
        for (; owed; owed -= 1) yield value;
      }
      await aborted(signal);
    } finally {
      interval.close();
      signal?.removeEventListener('abort', abort);
    }
  };
  promises.scheduler.wait = (delay, options) => promises.setTimeout(delay, undefined, options);
  Object.assign(made.setTimeout, { [promisify.custom]: promises.setTimeout });

  const { hrtime: { bigint: realNanoseconds }, uptime } = process;
  const bigint = () => realNanoseconds() + BigInt(Math.round(clock.skipped() * 1e6));
  process.hrtime = Object.assign(([seconds, nanoseconds] = [0, 0]) => {
    const passed = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
    return /** @type {[number, number]} */ ([Number(passed / 1_000_000_000n), Number(passed % 1_000_000_000n)]);
  }, { bigint });
  process.uptime = () => uptime() + clock.skipped() / 1000;
  require('node:module').syncBuiltinESMExports();
  return made;
}

module.exports = { clockNode };
