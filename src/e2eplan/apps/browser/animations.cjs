// Ends a page's transitions and animations in the frame in which they begin. No style is added, so no policy objects.
const { followTimeouts } = require('./animation-timers.cjs');
const { allRoots } = require('./dom.cjs');

const A_WHILE_MS = 1000;
const SHORTEST_ROUND_MS = 250;

/** @param {Keyframe} keyframe */
const hides = ({ opacity, visibility, display, width, scale, transform }) => visibility === 'hidden' || display === 'none'
  || [opacity, width, scale].some((it) => parseFloat(String(it)) === 0) || /scale[XY]?\(0[,)]/.test(String(transform));
/** @param {ComputedKeyframe} keyframe */
const styleOf = (keyframe) => JSON.stringify({ ...keyframe, offset: 0, computedOffset: 0, easing: 0 });

/** Whether it shows something for a while, such as a toast. Cut short, it would hide an error from a claim. @param {Animation} animation @param {KeyframeEffect} effect */
function isATimer(animation, effect) {
  const { delay = 0, endTime } = effect.getComputedTiming();
  if (Number(endTime) <= A_WHILE_MS) return false;
  const keyframes = effect.getKeyframes();
  const [first, last] = [keyframes[0], keyframes[keyframes.length - 1]];
  if (animation instanceof CSSTransition) return delay > A_WHILE_MS && hides(last);
  return delay > A_WHILE_MS || !last || hides(last) || styleOf(first) === styleOf(last);
}

/** Holds an endless one where it can be seen. It jumps by whole rounds, which fires its events and draws nothing. @param {Animation} animation @param {KeyframeEffect} effect */
function holdEndless(animation, effect) {
  const { delay = 0, duration, direction = '' } = effect.getComputedTiming();
  const keyframes = effect.getKeyframes();
  const offset = keyframes.some(hides) ? keyframes.find((it) => !hides(it))?.computedOffset ?? 0 : 0.5;
  const round = Number(duration) * (direction.startsWith('alternate') ? 2 : 1);
  animation.pause();
  animation.currentTime = delay + Number(duration) * Math.min(direction.endsWith('reverse') ? 1 - offset : offset, 0.999);
  const timer = new Animation(new KeyframeEffect(null, null, Math.max(round, SHORTEST_ROUND_MS))); // which no `clock` moves
  timer.onfinish = () => {
    if (animation.playState !== 'paused' || !effect.target?.isConnected) return;
    animation.currentTime = Number(animation.currentTime) + round;
    timer.play();
  };
  timer.play();
}

/** @param {Document | ShadowRoot} root @param {ReturnType<typeof followTimeouts> | null} endTimeouts */
function endAll(root, endTimeouts) {
  for (const animation of root.getAnimations()) {
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    // The app drives one that it has paused, and scrolling drives one on another timeline.
    if (animation.playState !== 'running' || !animation.playbackRate || !(animation.timeline instanceof DocumentTimeline)) continue;
    if (effect.getComputedTiming().endTime === Infinity) holdEndless(animation, effect);
    else if (!isATimer(animation, effect)) {
      endTimeouts?.(animation, effect);
      animation.finish();
    }
  }
}

/** @param {boolean} hasClock Then the plan moves the timers. */
function hurryAnimations(hasClock) {
  const key = Symbol.for('e2e.animations');
  if (key in globalThis) return Reflect.get(globalThis, key)();
  const { requestAnimationFrame } = globalThis;
  const endTimeouts = hasClock ? null : followTimeouts();
  const stirred = new WeakSet();
  const followed = new WeakSet();

  function stir(/** @type {any} */ root) {
    if (!followed.has(root) || stirred.has(root)) return;
    stirred.add(root);
    requestAnimationFrame(() => { stirred.delete(root); endAll(root, endTimeouts); });
  }
  // Events do not leave a shadow root, and an animation with a delay has none at first.
  function follow(/** @type {Document | ShadowRoot} */ root) {
    if (followed.has(root)) return;
    followed.add(root);
    new MutationObserver(() => stir(root)).observe(root, { subtree: true, childList: true, attributes: true });
    for (const name of ['transitionrun', 'animationstart']) root.addEventListener(name, () => stir(root), true);
    stir(root);
  }
  /** @param {any} methods @param {string} name @param {(result: any, self: any) => void} then */
  function after(methods, name, then) {
    /** @type {ProxyHandler<any>['apply']} */
    const apply = (real, self, given) => {
      const result = Reflect.apply(real, self, given);
      then(result, self);
      return result;
    };
    methods[name] = new Proxy(methods[name], { apply });
  }
  const followPage = () => allRoots().forEach(follow);

  Object.defineProperty(globalThis, key, { value: followPage });
  // The HTML may declare shadow roots, and a new window's empty document hands its globals on to the page.
  addEventListener('DOMContentLoaded', followPage, true);
  after(Element.prototype, 'attachShadow', follow);
  after(Element.prototype, 'animate', (_, element) => stir(element.getRootNode()));
  for (const name of ['play', 'reverse']) after(Animation.prototype, name, (_, it) => stir(it.effect?.target?.getRootNode()));
  return followPage();
}

module.exports = { hurryAnimations };
