// Whether an element can be seen.
const { addStyle, childrenOf, holds, isElement, isText, rangeOf, tagOf, upFrom } = require('../../apps/browser/dom.cjs');

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

const alphaOf = (/** @type {string} */ colour) => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
const opacityOf = (/** @type {Element} */ node) => upFrom(node).map((outer) => getComputedStyle(outer))
  .reduce((all, { opacity, filter }) => all * Number(opacity) * Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1), 1);
const FAINT = 0.05;
const GRAPHIC = 'img, svg, canvas, video, iframe, webview, embed, object';

/** Whether it takes up space. @param {Node} node @returns {boolean} */
function isVisible(node) {
  if (isElement(node)) {
    const { display, visibility } = getComputedStyle(node);
    if (display === 'contents') return childrenOf(node).some(isVisible);
    if (visibility !== 'visible' || !node.checkVisibility()) return false;
  }
  const { width, height } = (isElement(node) ? node : rangeOf(node)).getBoundingClientRect();
  return width > 0 && height > 0;
}

/** Why a person could not see an element that takes up space, or '' if they could. It leaves the page as it found it. @param {Element} element */
function whyUnseen(element) {
  const ancestors = upFrom(element).slice(1);

  // What there is to see: its text, if it has some, and its box, if that is all or holds a picture.
  const texts = [];
  (function collect(node) {
    if (texts.length >= 50) return;
    for (const child of childrenOf(node)) {
      if (isElement(child)) collect(child);
      if (!isText(child) || !child.data.trim() || texts.length >= 50) continue;
      const range = rangeOf(child);
      if (range.getClientRects().length) texts.push({ range, holder: node });
    }
  }(element));
  function isInked(/** @type {{ holder: Element }} */ { holder }) {
    const style = getComputedStyle(holder);
    const painted = alphaOf(style.webkitTextFillColor) >= FAINT || style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth)
      || upFrom(holder).some((outer) => getComputedStyle(outer).backgroundClip === 'text');
    return painted && style.visibility === 'visible' && opacityOf(holder) >= FAINT;
  }
  const pictured = !texts.length || element.querySelector(`${GRAPHIC}, input, select, textarea`) || getComputedStyle(element).backgroundImage !== 'none';
  const parts = [...texts.filter(isInked).map(({ range }) => range), ...(pictured ? [element] : [])];
  if (opacityOf(element) < FAINT || !parts.length) return 'transparent';
  if (ancestors.concat(element).some((node) => node.inert)) return null; // no hit test finds it

  /** @param {Box} a @param {Box} b */
  const meet = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const isRoomy = (/** @type {Box} */ { left, top, right, bottom }) => right > left && bottom > top && Math.max(right - left, bottom - top) > 1;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const isPage = (/** @type {Element} */ node) => node === document.documentElement || (node === document.body && getComputedStyle(document.documentElement).overflow === 'visible');
  const clippers = ancestors.filter((node) => !isPage(node) && getComputedStyle(node).overflow !== 'visible');
  const fifths = [0.5, 0.1, 0.9, 0.3, 0.7];
  const pointsIn = (/** @type {Box} */ { left, top, right, bottom }) => fifths.flatMap((y) => fifths.map((x) => [left + x * (right - left), top + y * (bottom - top)]));

  function paintsOver(/** @type {Element} */ node) {
    const pseudos = ['::before', '::after'].map((name) => getComputedStyle(node, name))
      .filter(({ content, position }) => content !== 'none' && position !== 'static');
    const alphas = [getComputedStyle(node), ...pseudos]
      .map((style) => (style.backgroundImage === 'none' && style.backdropFilter === 'none' ? alphaOf(style.backgroundColor) : 1));
    return opacityOf(node) * (node.matches(GRAPHIC) ? 1 : Math.max(...alphas)) >= 0.5;
  }
  const boxed = upFrom(element).find((node) => getComputedStyle(node).display !== 'contents');
  let why = 'off the page';
  function shows(/** @type {Element | Range} */ part) {
    for (const line of [...part.getClientRects()].slice(0, 20).map((rect) => meet(rect, view)).filter(isRoomy)) {
      if (why === 'off the page') why = 'clipped away';
      // A positioned element may escape an ancestor's clip, so the hit test has the last word.
      const clipped = clippers.reduce((rect, node) => meet(rect, node.getBoundingClientRect()), line);
      for (const [x, y] of pointsIn(isRoomy(clipped) ? clipped : line)) {
        const stack = /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementsFromPoint(x, y);
        const depth = stack.findIndex((node) => holds(boxed, node));
        const cover = depth < 0 ? stack.find((node) => node.matches('dialog:modal') && !ancestors.includes(node)) : stack.slice(0, depth).find(paintsOver);
        if (cover) why = `covered by ${tagOf(cover).slice(0, 120)}`;
        else if (depth >= 0) return true;
      }
    }
    return false;
  }

  /** Only what a person can scroll: `scrollIntoView` would also move what has `overflow: hidden`. @param {Element | Range} part */
  function showsOnceScrolled(part) {
    const before = [];
    const pageStyle = getComputedStyle(document.body && isPage(document.body) ? document.body : document.documentElement);
    for (const node of [...upFrom(element).filter((outer) => !isPage(outer)), document.scrollingElement].filter((it) => !!it)) {
      const whole = node === document.scrollingElement;
      const { overflowX, overflowY } = whole ? pageStyle : getComputedStyle(node);
      const moves = (/** @type {string} */ overflow) => (whole ? /auto|scroll|visible/ : /auto|scroll/).test(overflow);
      const port = whole ? view : node.getBoundingClientRect();
      const rect = part.getClientRects()[0];
      if (!rect || !(moves(overflowX) || moves(overflowY))) continue;
      before.push({ node, left: node.scrollLeft, top: node.scrollTop });
      node.scrollBy({
        left: moves(overflowX) ? (rect.left + rect.right - port.left - port.right) / 2 : 0,
        top: moves(overflowY) ? (rect.top + rect.bottom - port.top - port.bottom) / 2 : 0,
        behavior: 'instant',
      });
    }
    const seen = shows(part);
    for (const { node, left, top } of before) node.scrollTo({ left, top, behavior: 'instant' });
    return seen;
  }

  // A hit test passes through `pointer-events: none`, and an eye does not.
  const restore = addStyle([...new Set(upFrom(element).map((node) => node.getRootNode()))], '*, ::before, ::after { pointer-events: auto !important }');
  try {
    return parts.some(shows) || [parts[0], parts[parts.length - 1]].some(showsOnceScrolled) ? '' : why;
  } finally {
    restore();
  }
}

module.exports = { isVisible, whyUnseen };
