// The plan's clock in one JavaScript world. It runs at the real rate, and is held only while the runner moves it.
// `turn` calls a function in a task of its own. Returns the clock, whose `timer` is what each kind of timer is built on.
// `vm` contexts, performance entries, the pace of frames, and the times of files and cookies stay on the real clock.
(setting, turn) => {
  const { setTimeout: realTimeout, clearTimeout: realClear, Date: RealDate, performance } = globalThis;
  const realDateNow = RealDate.now;
  const realElapsed = performance.now.bind(performance);
  const LONGEST_DELAY = 2 ** 31 - 1;
  const timers = new Set();
  let serial = -1;
  let heldAt = null;
  let base = 0; // the time at which the real `performance.now()` was 0, were the clock never held
  let origin = 0; // the time at which the app's `performance.now()` was 0
  let made = 0;
  const now = () => heldAt ?? base + realElapsed();
  const baseFor = (offset) => realDateNow() + offset - realElapsed();

  function arm(timer) {
    const delay = Math.min(Math.max(Math.ceil(timer.due - now()), 0), LONGEST_DELAY);
    realClear(timer.real);
    timer.real = heldAt === null ? realTimeout(() => fire(timer), delay) : undefined;
    if (!timer.keepsAlive) timer.real?.unref?.();
  }
  function start(timer) {
    // Without a least delay, a timer that sets itself again would keep a held clock at one moment for ever.
    timer.due = now() + Math.max(timer.delay, heldAt === null ? 0 : 1);
    timer.order = made++;
    timers.add(timer);
    arm(timer);
  }
  function fire(timer) {
    if (timer.repeats) start(timer);
    else timers.delete(timer);
    timer.run();
  }
  function earliest() {
    let first;
    for (const timer of timers) if (!first || (timer.due - first.due || timer.order - first.order) < 0) first = timer;
    return first;
  }
  function hold(time) {
    heldAt = time;
    timers.forEach(arm);
  }
  // For a world that began with an older setting: no time has passed for it, so its timers move along.
  function catchUp(time) {
    const gap = time - now();
    origin += gap;
    base += gap;
    for (const timer of timers) timer.due += gap;
  }
  function set({ serial: newer, offset, at }) {
    if (newer < serial || (newer === serial && typeof at !== 'number')) return;
    serial = newer;
    const time = at ?? baseFor(offset) + realElapsed();
    if (heldAt === null) catchUp(time);
    else base = Math.max(time, heldAt) - realElapsed();
    heldAt = at ?? null;
    [...timers].sort((one, other) => one.due - other.due || one.order - other.order).forEach(arm);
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
  const formatOf = Object.getOwnPropertyDescriptor(formats, 'format').get;
  Object.defineProperty(formats, 'format', { get() { return (date = wholeNow()) => formatOf.call(this)(date); } });
  formats.formatToParts = function inParts(date = wholeNow()) { return formatToParts.call(this, date); };

  if (globalThis.Temporal?.Now) {
    const { Now, Instant } = globalThis.Temporal;
    Now.instant = () => Instant.fromEpochMilliseconds(wholeNow());
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const part of ['DateTime', 'Date', 'Time']) Now[`plain${part}ISO`] = (zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }

  function timer(run, delay, repeats = false) {
    const own = { run, delay, repeats, keepsAlive: true };
    start(own);
    return {
      restart: () => start(own),
      cancel: () => { timers.delete(own); realClear(own.real); },
      keepAlive: (keeps) => { own.keepsAlive = keeps; own.real?.[keeps ? 'ref' : 'unref']?.(); },
      keepsAlive: () => own.keepsAlive,
    };
  }
  if (globalThis.AbortSignal?.timeout) {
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
    approach(time) {
      if (heldAt === null) {
        catchUp(time);
        hold(time);
      }
      heldAt = Math.max(heldAt, Math.min(time, nextDue() ?? time));
      return nextDue();
    },
    // Fires each timer up to `time`. Each has a task of its own, so promises settle between them and an error is uncaught.
    reach: (time) => new Promise((resolve) => {
      function next() {
        const first = earliest();
        if (heldAt === null) return resolve();
        if (!first || first.due > time) {
          heldAt = Math.max(heldAt, time);
          return resolve();
        }
        heldAt = Math.max(heldAt, first.due);
        turn(next);
        return fire(first);
      }
      if (timers.size) turn(next);
      else next(); // a frame that may not run scripts would never get its turn
    }),
  };
};
