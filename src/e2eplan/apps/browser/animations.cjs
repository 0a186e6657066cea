// Ends a page's ordinary transitions as soon as nothing races them. No style is added, so no policy objects.
const { followTimeouts } = require('./animation-timers.cjs');
const { allRoots } = require('./dom.cjs');

const LONGEST_MS = 600;

/** A short move from one look to another. Any other may time something, such as a toast. @param {Animation} animation */
function isDecoration({ effect, playState, playbackRate, timeline }) {
  // The app drives one that it has paused, and scrolling drives one on another timeline.
  if (playState !== 'running' || !playbackRate || !(timeline instanceof DocumentTimeline) || !(effect instanceof KeyframeEffect)) return false;
  const { delay = 0, duration, endTime, iterations } = effect.getComputedTiming();
  if (Number(endTime) > LONGEST_MS || delay > Number(duration) || iterations !== 1 || effect.target?.closest('[role=alert]')) return false;
  const keyframes = effect.getKeyframes();
  return keyframes.length > 0 && keyframes.every((it) => it.computedOffset % 1 === 0);
}

/** Whether something is under way that might have ended first: a press, or work that a ledger knows of. @param {number} ms */
const isRaced = (ms) => document.documentElement.matches(':active') || !dispatchEvent(new CustomEvent('e2e:raced', { detail: ms, cancelable: true }));

/** Gives whether any must wait. @param {Document | ShadowRoot} root @param {ReturnType<typeof followTimeouts> | null} timeouts */
function endAll(root, timeouts) {
  const decorations = root.getAnimations().filter(isDecoration);
  let ended = 0;
  for (const animation of decorations) {
    const ms = Math.round(Number(animation.effect?.getComputedTiming().endTime));
    if (isRaced(ms)) continue;
    timeouts?.noteCut(animation, ms);
    animation.finish();
    ended += 1;
  }
  if (ended) dispatchEvent(new Event('e2e:shortened'));
  return ended < decorations.length;
}

/** @param {boolean} hasClock Then the plan moves the timers. */
function hurryAnimations(hasClock) {
  const key = Symbol.for('e2e.animations');
  if (key in globalThis) return Reflect.get(globalThis, key)();
  const { requestAnimationFrame } = globalThis;
  const timeouts = hasClock ? null : followTimeouts(() => stir(document));
  const /** @type {Set<Document | ShadowRoot>} */ stirred = new Set();
  const followed = new WeakSet();

  // All is done in one callback, as the ledger may take any other of ours for the app's work.
  function atTheFrame() {
    const roots = [...stirred];
    stirred.clear();
    const waiting = roots.filter((root) => endAll(root, timeouts));
    if (timeouts?.fireAll(isRaced)) stir(document);
    waiting.forEach(stir);
  }
  function stir(/** @type {any} */ root) {
    if (!followed.has(root)) return;
    if (!stirred.has(document)) requestAnimationFrame(atTheFrame); // a new window's first document never gets its frame
    stirred.add(root).add(document);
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
