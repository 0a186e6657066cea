// Puts the world of a page, of its preloads or of a web worker on the plan's clock.
const { makeClock } = require('./clock.cjs');
const { clockPageCookies } = require('./cookies.cjs');
const { clockNode } = require('./node-timers.cjs');

/** It may be called again with a newer setting. @param {import('./clock.cjs').Setting} setting */
function clockPage(setting) {
  const key = Symbol.for('e2e.clock');
  if (key in globalThis) return Reflect.get(globalThis, key).set(setting);

  // Unlike a timer, a message is neither slowed down when nested nor throttled in the background.
  const { port1, port2 } = new MessageChannel();
  const /** @type {(() => void)[]} */ waiting = [];
  port1.onmessage = () => waiting.shift()?.();
  const clock = makeClock(setting, (task) => { waiting.push(task); port2.postMessage(null); });
  const cameLate = location.href === 'about:srcdoc' && document.scripts.length > 0;
  Object.defineProperty(globalThis, key, { value: { ...clock, cameLate } });
  clockPageCookies(() => clock.setting().offset);

  const { setTimeout: realTimeout, clearTimeout: realClear, requestAnimationFrame: realFrame } = globalThis;
  const timers = new Map();
  let numbered = 2 ** 29; // far above those of real timers, and below those of Node's
  /** @type {(repeats: boolean) => (handler: TimerHandler, delay: number, ...given: unknown[]) => unknown} */
  const setter = (repeats) => (handler, delay, ...given) => {
    const id = ++numbered;
    const run = () => {
      if (!repeats) timers.delete(id);
      if (typeof handler === 'function') handler.apply(globalThis, given);
      else realTimeout(handler); // source text, which the page's policy may forbid
    };
    timers.set(id, clock.timer(run, Math.max(delay | 0, 0), repeats));
    return id;
  };
  const clear = (/** @type {number} */ id) => {
    timers.get(Number(id))?.cancel();
    if (!timers.delete(Number(id))) realClear(id);
  };
  Object.assign(globalThis, { setTimeout: setter(false), setInterval: setter(true), clearTimeout: clear, clearInterval: clear });

  // Apps subtract these from `performance.now()`.
  if (typeof realFrame === 'function') globalThis.requestAnimationFrame = (draw) => realFrame((time) => draw(time + clock.skipped()));
  const stampOf = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp')?.get;
  const stamps = new WeakMap();
  Object.defineProperty(Event.prototype, 'timeStamp', {
    get() {
      if (!stamps.has(this)) stamps.set(this, stampOf?.call(this) + clock.skipped());
      return stamps.get(this);
    },
  });

  const { scheduler } = globalThis;
  const postTask = scheduler?.postTask.bind(scheduler);
  if (postTask) {
    scheduler.postTask = (task, { delay, ...options } = {}) => (!delay || options.signal?.aborted ? postTask(task, options)
      : new Promise((resolve, reject) => {
        const timer = clock.timer(() => { try { resolve(task()); } catch (error) { reject(error); } }, delay);
        options.signal?.addEventListener('abort', () => { timer.cancel(); reject(options.signal?.reason); });
      }));
  }
}

/** Runs before each of the app's own preloads. They may have a world of their own, which no script for pages reaches. @param {string} forThePage `clockPage`, linked. */
function clockPreload(forThePage) {
  const { ipcRenderer, webFrame } = require('electron');
  const setting = ipcRenderer.sendSync('e2e:clock');
  clockPage(setting);
  if (!process.sandboxed) clockNode(Reflect.get(globalThis, Symbol.for('e2e.clock')));
  // A new window does not always wait for Playwright's scripts.
  if (process.contextIsolated) webFrame.executeJavaScript(`${forThePage}(${JSON.stringify(setting)})`);
}

module.exports = { clockPage, clockPreload };
