// Whether the app scrolls a box itself when the wheel turns. Only a page's own world knows its listeners, so an event asks it.
const QUESTION = 'e2e:wheel';
const LEVELS = 4; // a scroller may listen on a wrapper of the box that clips

/** @param {(target: EventTarget) => Record<string, unknown>} listenersOf DevTools' `getEventListeners` */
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
}

/** Also true where nobody answers, as in a frame that has a process of its own. @param {Element} element */
const mayTakeTheWheel = (element) => element.dispatchEvent(new Event(QUESTION, { cancelable: true, composed: true }));

module.exports = { answerAboutTheWheel, mayTakeTheWheel };
