// Whether the app listens for the wheel, for scrolling or for a click. Only a page's own world knows its listeners, so an event asks it.
const QUESTION = 'e2e:wheel';
const CLICK_QUESTION = 'e2e:click';
const SCROLL_QUESTION = 'e2e:scroll';
const PRESSES = /(click|(mouse|pointer)(down|up))(capture)?$/i;
const LEVELS = 4; // a scroller may listen on a wrapper of the box that clips

/** @param {(target: EventTarget) => Record<string, { useCapture: boolean }[]>} listenersOf DevTools' `getEventListeners` */
function answerAboutTheWheel(listenersOf) {
  /** React listens for everything at its root, and keeps a node's handlers in a property of the node. @param {EventTarget} node */
  function listens(node) {
    const { wheel, mousewheel, animationiteration } = listenersOf(node);
    return ((wheel || mousewheel) && !animationiteration) || Object.keys(node).some((key) => key.startsWith('__') && Reflect.get(node, key)?.onWheel);
  }
  addEventListener(QUESTION, (event) => {
    const path = event.composedPath();
    const near = path[0] === document.body ? path : path.slice(0, Math.min(LEVELS, path.indexOf(document.body)));
    if (!near.some(listens)) event.preventDefault();
  }, true);
  addEventListener(SCROLL_QUESTION, (event) => {
    const path = event.composedPath();
    const hears = (/** @type {EventTarget} */ node) => (listenersOf(node).scroll && !listenersOf(node).animationiteration)
      || Object.keys(node).some((key) => key.startsWith('__') && Reflect.get(node, key)?.onScroll);
    if (!path.some(hears)) event.preventDefault();
  }, true);
  /** @param {EventTarget} node */
  function takesClicks(node) {
    const listeners = listenersOf(node);
    const kept = Object.keys(node).filter((key) => /^[_$]/.test(key)).flatMap((key) => [key, ...Object.keys(Reflect.get(node, key) ?? {})]);
    // Playwright's own listeners capture at the window.
    const heard = Object.keys(listeners).filter((name) => node !== window || listeners[name].some((it) => !it.useCapture));
    return [...listeners.animationiteration ? [] : heard, ...kept].some((name) => PRESSES.test(name));
  }
  addEventListener(CLICK_QUESTION, (event) => {
    const path = event.composedPath();
    if (![...path, .../** @type {Element} */ (path[0]).querySelectorAll('*')].some(takesClicks)) event.preventDefault();
  }, true);
}

/** Also true where nobody answers, as in a frame that has a process of its own. @param {Element} element */
const mayTakeTheWheel = (element) => element.dispatchEvent(new Event(QUESTION, { cancelable: true, composed: true }));
const mayFollowScrolling = (/** @type {Element} */ element) => element.dispatchEvent(new Event(SCROLL_QUESTION, { cancelable: true, composed: true }));
const mayTakeAClick = (/** @type {Element} */ element) => element.dispatchEvent(new Event(CLICK_QUESTION, { cancelable: true, composed: true }));

module.exports = { answerAboutTheWheel, mayFollowScrolling, mayTakeAClick, mayTakeTheWheel };
