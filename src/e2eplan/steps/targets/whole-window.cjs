// Whether a page shows anything in which to look for an element, and which frames it has.
const { childrenOf, isElement, isText, outerOf } = require('../../apps/browser/dom.cjs');
const { CONTROL, GRAPHIC, isDrawn, isReadable, whyUndrawn } = require('../../apps/browser/sight.cjs');

/** A box that is only filled may be the app's background, unless a test could name it. @param {Element} element @param {string} attribute */
const isContent = (element, attribute) => element.matches(`${GRAPHIC}, ${CONTROL}, button`)
  || (element.hasAttribute(attribute) && element.parentElement !== document.body && isDrawn(element));

/** It ends at the first thing that shows. @param {Element} element @param {string} attribute @returns {boolean} */
function showsSomething(element, attribute) {
  if (getComputedStyle(element).display === 'none') return false;
  if (isContent(element, attribute) && !whyUndrawn(element)) return true;
  return childrenOf(element).some((child) => (
    isElement(child) ? showsSomething(child, attribute) : isText(child) && child.data.trim() && isReadable(child, element)));
}

/** Why the page stands in place of the app's, or ''. An app's own error page loads its scripts or styles. @param {string} attribute */
function whyNoAnswer(attribute) {
  const status = /** @type {any} */ (performance.getEntriesByType('navigation')[0])?.responseStatus;
  if (location.protocol === 'chrome-error:') return 'the page did not load';
  if (status >= 400 && !document.querySelector(`script[src], link[rel=stylesheet], [${attribute}]`)) return `the page is a server's error ${status}`;
  return document.body && showsSomething(document.body, attribute) ? '' : 'the page is blank';
}

/** One that would never answer gets '': a lazy one that has not begun to load, or that which stands for the page of a `<webview>`. @param {HTMLIFrameElement[]} frames */
const nameFrames = (frames) => frames.map((it) => {
  const waits = it.loading === 'lazy' && it.src && it.contentDocument?.URL === 'about:blank';
  return waits || outerOf(it)?.localName === 'webview' ? '' : JSON.stringify((it.title || it.name || it.id || it.src || it.srcdoc || 'about:blank').slice(0, 80));
});

module.exports = { nameFrames, whyNoAnswer };
