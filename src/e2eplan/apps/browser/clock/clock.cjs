// The plan's clock in one JavaScript world. It runs at the real rate, and is held only while the runner moves it.
// `vm` contexts, performance entries, the pace of frames, and the times of files stay on the real clock.
'use strict';

/** @typedef {{ serial: number, offset: number, at?: number | null }} Setting */
/** @typedef {{ run: () => void, delay: number, repeats: boolean, keepsAlive: boolean, due: number, order: number, real?: any }} Timer */

/** Each kind of timer is built on its `timer`. @param {Setting} setting @param {(task: () => void) => void} turn Calls it in a task of its own. */
function makeClock(setting, turn) {
  const { setTimeout: realTimeout, clearTimeout: realClear, Date: RealDate, performance } = globalThis;
  const realDateNow = RealDate.now;
  const realElapsed = performance.now.bind(performance);
  const LONGEST_DELAY = 2 ** 31 - 1;
  const timers = new Set();
  let serial = -1;
  let /** @type {number | null} */ heldAt = null;
  let base = 0; // the time at which the real `performance.now()` was 0, were the clock never held
  let origin = 0; // the time at which the app's `performance.now()` was 0
  let made = 0;
  let /** @type {any} */ whileHeld; // a real timer, as a thread with none would end
  const now = () => heldAt ?? base + realElapsed();
  const baseFor = (/** @type {number} */ offset) => realDateNow() + offset - realElapsed();

  function arm(/** @type {Timer} */ timer) {
    disarm(timer);
    if (heldAt !== null) return; // a long move sets a great many, and real ones would be most of its time
    timer.real = realTimeout(() => fire(timer), Math.min(Math.max(Math.ceil(timer.due - now()), 0), LONGEST_DELAY));
    if (!timer.keepsAlive) timer.real?.unref?.();
  }
  function disarm(/** @type {Timer} */ timer) {
    if (timer.real !== undefined) realClear(timer.real);
    timer.real = undefined;
  }
  function start(/** @type {Timer} */ timer) {
    // Without a least delay, a timer that sets itself again would keep a held clock at one moment for ever.
    timer.due = now() + Math.max(timer.delay, heldAt === null ? 0 : 1);
    timer.order = made++;
    timers.add(timer);
    arm(timer);
  }
  function fire(/** @type {Timer} */ timer) {
    if (timer.repeats) start(timer);
    else timers.delete(timer);
    timer.run();
  }
  function earliest() {
    let first;
    for (const timer of timers) if (!first || (timer.due - first.due || timer.order - first.order) < 0) first = timer;
    return first;
  }
  function hold(/** @type {number} */ time) {
    heldAt = time;
    whileHeld ??= realTimeout(() => {}, LONGEST_DELAY);
    timers.forEach(disarm);
  }
  /** For a world that began with an older setting: no time has passed for it, so its timers move along. @param {number} time */
  function catchUp(time) {
    const gap = time - now();
    origin += gap;
    base += gap;
    for (const timer of timers) timer.due += gap;
  }
  function set(/** @type {Setting} */ { serial: newer, offset, at }) {
    if (newer < serial || (newer === serial && typeof at !== 'number')) return;
    serial = newer;
    const time = at ?? baseFor(offset) + realElapsed();
    if (heldAt === null) catchUp(time);
    else base = Math.max(time, heldAt) - realElapsed();
    if (typeof at === 'number') return hold(at);
    heldAt = null;
    [...timers].sort((one, other) => one.due - other.due || one.order - other.order).forEach(arm);
    if (whileHeld !== undefined) realClear(whileHeld);
    whileHeld = undefined;
  }
  set(setting);

  const wholeNow = () => Math.floor(now());
  RealDate.now = wholeNow;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(wholeNow()).toString(),
    construct: (target, given, kind) => Reflect.construct(target, given.length ? given : [wholeNow()], kind),
  });
  RealDate.prototype.constructor = globalThis.Date;
  performance.now = () => now() - origin;
  Object.defineProperty(performance, 'timeOrigin', { get: () => origin, configurable: true });

  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const formatOf = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  Object.defineProperty(formats, 'format', { get() { return (date = wholeNow()) => formatOf?.call(this)(date); } });
  formats.formatToParts = function inParts(date = wholeNow()) { return formatToParts.call(this, date); };

  const { Now, Instant } = Reflect.get(globalThis, 'Temporal') ?? {};
  if (Now) {
    Now.instant = () => Instant.fromEpochMilliseconds(wholeNow());
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const part of ['DateTime', 'Date', 'Time']) Now[`plain${part}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }

  /** @param {() => void} run @param {number} delay */
  function timer(run, delay, repeats = false) {
    const /** @type {Timer} */ own = { run, delay, repeats, keepsAlive: true, due: 0, order: 0 };
    start(own);
    return {
      restart: () => start(own),
      cancel: () => { timers.delete(own); disarm(own); },
      keepAlive: (/** @type {boolean} */ keeps) => { own.keepsAlive = keeps; own.real?.[keeps ? 'ref' : 'unref']?.(); },
      keepsAlive: () => own.keepsAlive,
    };
  }
  if (typeof globalThis.AbortSignal?.timeout === 'function') {
    AbortSignal.timeout = (delay) => {
      const controller = new AbortController();
      timer(() => controller.abort(new DOMException('signal timed out', 'TimeoutError')), delay).keepAlive(false);
      return controller.signal;
    };
  }

  const nextDue = () => earliest()?.due ?? null;
  return {
    timer,
    set,
    skipped: () => now() - origin - realElapsed(),
    setting: () => ({ serial, offset: now() - realDateNow(), at: heldAt }),
    hold: () => { hold(now()); return heldAt; },
    // Goes towards `time`, but not past a timer. Gives the time of the next one.
    approach(/** @type {number} */ time) {
      if (heldAt === null) {
        catchUp(time);
        hold(time);
      }
      heldAt = Math.max(now(), Math.min(time, nextDue() ?? time));
      return nextDue();
    },
    // Fires each timer up to `time`. Each has a task of its own, so promises settle between them and an error is uncaught.
    reach: (/** @type {number} */ time) => new Promise((resolve) => {
      function next() {
        const first = earliest();
        if (heldAt === null) return resolve(undefined);
        if (!first || first.due > time) {
          heldAt = Math.max(heldAt, time);
          return resolve(undefined);
        }
        heldAt = Math.max(heldAt, first.due);
        turn(next);
        return fire(first);
      }
      if (timers.size) turn(next);
      else next(); // a frame that may not run scripts would never get its turn
    }),
  };
}

module.exports = { makeClock };
