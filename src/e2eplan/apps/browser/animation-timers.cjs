// Many component libraries do not listen for an animation's end, but set a timeout of the same length as they begin it.

const SHORTEST_MS = 50;
const LONGEST_MS = 1000;
const TOGETHER_MS = 100; // the animation is seen only at the next frame, and React may set the timeout after that

/** A style sheet's transition may come of a mere hover or focus, and then shares its length with a debounce by chance. @param {Animation} animation @param {KeyframeEffect} effect */
const isBegunOnPurpose = (animation, { target }) => !(animation instanceof CSSTransition)
  || (target instanceof HTMLElement && Boolean(target.style.transition || target.style.transitionDuration));

/** Its result takes each animation that is about to be cut short, and has the timeouts that wait for it fire too. */
function followTimeouts() {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const now = performance.now.bind(performance);
  const /** @type {Map<unknown, { ms: number, at: number, fire: () => void }>} */ pending = new Map();
  const /** @type {Map<number, number>} */ cutAt = new Map(); // by length

  function hurry() {
    for (const { ms, at, fire } of pending.values()) if (Math.abs(at - (cutAt.get(ms) ?? -Infinity)) < TOGETHER_MS) set(fire);
  }
  /** @type {NonNullable<ProxyHandler<any>['apply']>} */
  function setting(real, self, given) {
    const [callback, ms, ...passed] = given;
    if (typeof callback !== 'function' || !(ms >= SHORTEST_MS && ms <= LONGEST_MS)) return Reflect.apply(real, self, given);
    function e2eTimer() { // the ledger cuts stacks at this name
      clear(id);
      if (pending.delete(id)) Reflect.apply(callback, globalThis, passed);
    }
    const /** @type {number} */ id = Reflect.apply(real, self, [e2eTimer, ms]);
    pending.set(id, { ms: Math.round(ms), at: now(), fire: e2eTimer });
    hurry();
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
  return (/** @type {Animation} */ animation, /** @type {KeyframeEffect} */ effect) => {
    if (!isBegunOnPurpose(animation, effect)) return;
    cutAt.set(Math.round(Number(effect.getComputedTiming().endTime)), now());
    hurry();
  };
}

module.exports = { followTimeouts };
