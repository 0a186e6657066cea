// Many component libraries do not listen for an animation's end, but set a timeout of the same length as they begin it.

const SHORTEST_MS = 50;
const LONGEST_MS = 600;
const TOGETHER_MS = 100; // the animation is seen only at the next frame, and React may set the timeout after that

/**
 * A style sheet's transition may come of a mere hover or focus, and a script that calls `animate` is told of its end.
 * So these share their length with a timeout only by chance. @param {Animation} animation
 */
function mayBeTimed(animation) {
  const { target } = /** @type {KeyframeEffect} */ (animation.effect);
  const isInline = target instanceof HTMLElement && Boolean(target.style.transition || target.style.transitionDuration);
  return animation instanceof CSSAnimation || (animation instanceof CSSTransition && isInline);
}

/** @param {() => void} onLate Told of a timeout that is set for an animation that has been cut short already. */
function followTimeouts(onLate) {
  const { clearTimeout: clear, queueMicrotask } = globalThis;
  const now = performance.now.bind(performance);
  const /** @type {Map<unknown, { ms: number, at: number, fire: () => void }>} */ pending = new Map();
  const /** @type {Map<number, number>} */ begunAt = new Map(); // of those that were cut short, by length
  let isTyping = false; // then a timeout is a debounce
  for (const name of ['beforeinput', 'keydown', 'pointerdown']) addEventListener(name, () => { isTyping = name === 'beforeinput'; }, true);

  /** @type {(ms: number, at: number) => boolean} */
  const waitsForACut = (ms, at) => Math.abs(at - (begunAt.get(ms) ?? -Infinity)) < TOGETHER_MS;
  /** @type {NonNullable<ProxyHandler<any>['apply']>} */
  function setting(real, self, given) {
    const [callback, ms, ...passed] = given;
    if (isTyping || typeof callback !== 'function' || !(ms >= SHORTEST_MS && ms <= LONGEST_MS)) return Reflect.apply(real, self, given);
    function e2eTimer() { // the ledger cuts stacks at this name
      clear(id);
      if (pending.delete(id)) Reflect.apply(callback, globalThis, passed);
    }
    const /** @type {number} */ id = Reflect.apply(real, self, [e2eTimer, ms]);
    pending.set(id, { ms: Math.round(ms), at: now(), fire: e2eTimer });
    if (waitsForACut(Math.round(ms), now())) onLate();
    return id;
  }
  /** @type {NonNullable<ProxyHandler<any>['apply']>} */
  function clearing(real, self, given) {
    pending.delete(given[0]);
    return Reflect.apply(real, self, given);
  }
  for (const [name, apply] of Object.entries({ setTimeout: setting, clearTimeout: clearing, clearInterval: clearing })) {
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), { apply }));
  }
  /** @param {Animation} animation @param {number} ms */
  function noteCut(animation, ms) {
    if (mayBeTimed(animation)) begunAt.set(ms, now() - Number(animation.currentTime));
  }
  /** Fires those whose animations have been cut short, and gives whether any must wait. @param {(ms: number) => boolean} isRaced */
  function fireAll(isRaced) {
    const due = [...pending.values()].filter(({ ms, at }) => waitsForACut(ms, at));
    const free = due.filter(({ ms }) => !isRaced(ms)).sort((one, other) => one.at + one.ms - other.at - other.ms);
    for (const { fire } of free) queueMicrotask(fire);
    return free.length < due.length;
  }
  return { fireAll, noteCut };
}

module.exports = { followTimeouts };
