// What our scripts in pages share.

/** What holds it in the source, across shadow roots. A document's `host` may be a form of that name. @param {Element} element @returns {Element | undefined} */
const outerOf = (element) => element.parentElement ?? (element.parentNode === element.ownerDocument ? undefined : element.parentNode?.host);
/** What holds it as the page shows it, which may be a slot. @param {Element} element */
const parentOf = (element) => element.assignedSlot ?? outerOf(element);
/** @type {(element: Element | undefined, step?: typeof outerOf) => Element[]} */
const upFrom = (element, step = parentOf) => (element ? [element, ...upFrom(step(element), step)] : []);
/** @type {(outer: Element | undefined, element: Element) => boolean} */
const holds = (outer, element) => upFrom(element).some((it) => it === outer);
const allRoots = () => [document, ...below(document).flatMap((host) => host.shadowRoot ?? [])];

/** In Playwright's order: a tree's own elements, then those of the shadow roots in it. @param {ParentNode} root @returns {Element[]} */
function below(root) {
  const own = [...root.querySelectorAll('*')];
  return own.concat(...[root, ...own].map((host) => host.shadowRoot).filter((it) => !!it).map(below));
}

/** As the page shows them: a slot has what is put into it, and a host what its shadow root has. @param {Node} node @returns {Node[]} */
function childrenOf(node) {
  const assigned = node.assignedNodes?.({ flatten: true });
  return assigned?.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
}

/** @type {(element: Element) => Element} */
const focusedIn = (element) => (element.shadowRoot?.activeElement ? focusedIn(element.shadowRoot.activeElement) : element);
/** @param {Node} node @returns {node is Element} */
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
/** @param {Node} node @returns {node is Text} */
const isText = (node) => node.nodeType === Node.TEXT_NODE;
const squeeze = (/** @type {string} */ text) => text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
const tagOf = (/** @type {Element} */ element) => /** @type {Element} */ (element.cloneNode(false)).outerHTML.replace(/<\/[^<]*>$/, '');
const bytesOf = (/** @type {string} */ base64) => Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
/** @type {(box: DOMRect, x: number, y: number) => boolean} */
const holdsPoint = ({ left, top, right, bottom }, x, y) => x >= left && x <= right && y >= top && y <= bottom;

/** An observer knows all that clips the element: scrollers, frames and the window. @type {(element: Element, rootMargin?: string) => Promise<IntersectionObserverEntry>} */
const intersectionOf = (element, rootMargin) => new Promise((resolve) => {
  new IntersectionObserver(([entry], observer) => { observer.disconnect(); resolve(entry); }, { rootMargin }).observe(element);
});

/** @param {Node} node */
function rangeOf(node) {
  const range = new Range();
  range.selectNode(node);
  return range;
}

/** Styles those roots until the function that it returns is called. @param {any[]} roots @param {string} css */
function addStyle(roots, css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return () => roots.forEach((root) => { root.adoptedStyleSheets = root.adoptedStyleSheets.filter((/** @type {unknown} */ it) => it !== sheet); });
}

/**
 * A window's first, empty document may hand its globals on to the page, and our scripts do not run again. Looked at this early,
 * `navigator` would lack for good what needs a secure context.
 * @param {(navigator: Navigator) => void} change
 */
function changeNavigator(change) {
  const own = Object.getOwnPropertyDescriptor(globalThis, 'navigator');
  if (!own) return;
  const get = () => {
    Object.defineProperty(globalThis, 'navigator', own);
    change(navigator);
    return navigator;
  };
  if (globalThis.isSecureContext === false) Object.defineProperty(globalThis, 'navigator', { ...own, get });
  else get();
}

module.exports = { addStyle, allRoots, below, bytesOf, changeNavigator, childrenOf, focusedIn, holds, holdsPoint, intersectionOf, isElement, isText, outerOf, parentOf, rangeOf, squeeze, tagOf, upFrom };
