// Puts the world of a page, or of its preloads, on the plan's clock. It may be called again with a newer setting.
(makeClock, setting) => {
  const key = Symbol.for('e2e.clock');
  if (globalThis[key]) return globalThis[key].set(setting);

  // Unlike a timer, a message is neither slowed down when nested nor throttled in the background.
  const { port1, port2 } = new MessageChannel();
  const waiting = [];
  port1.onmessage = () => waiting.shift()();
  const clock = makeClock(setting, (task) => { waiting.push(task); port2.postMessage(null); });
  clock.cameLate = location.href === 'about:srcdoc' && document.scripts.length > 0;
  Object.defineProperty(globalThis, key, { value: clock });

  const { setTimeout: realTimeout, clearTimeout: realClear, requestAnimationFrame: realFrame } = globalThis;
  const timers = new Map();
  const setter = (repeats) => (handler, delay, ...given) => {
    const id = realTimeout(() => {}, 2 ** 31 - 1); // a number that no real timer has
    realClear(id);
    const run = () => {
      if (!repeats) timers.delete(id);
      if (typeof handler === 'function') handler.apply(globalThis, given);
      else realTimeout(handler); // source text, which the page's policy may forbid
    };
    timers.set(id, clock.timer(run, Math.max(delay | 0, 0), repeats));
    return id;
  };
  const clear = (id) => {
    timers.get(Number(id))?.cancel();
    if (!timers.delete(Number(id))) realClear(id);
  };
  Object.assign(globalThis, { setTimeout: setter(false), setInterval: setter(true), clearTimeout: clear, clearInterval: clear });

  // Apps subtract these from `performance.now()`.
  globalThis.requestAnimationFrame = (draw) => realFrame((time) => draw(time + clock.skipped()));
  const stampOf = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp').get;
  const stamps = new WeakMap();
  Object.defineProperty(Event.prototype, 'timeStamp', {
    get() {
      if (!stamps.has(this)) stamps.set(this, stampOf.call(this) + clock.skipped());
      return stamps.get(this);
    },
  });

  const { scheduler } = globalThis;
  const postTask = scheduler?.postTask.bind(scheduler);
  if (postTask) {
    scheduler.postTask = (task, { delay, ...options } = {}) => (!delay || options.signal?.aborted ? postTask(task, options)
      : new Promise((resolve, reject) => {
        const timer = clock.timer(() => { try { resolve(task()); } catch (error) { reject(error); } }, delay);
        options.signal?.addEventListener('abort', () => { timer.cancel(); reject(options.signal.reason); });
      }));
  }
  return undefined;
};
