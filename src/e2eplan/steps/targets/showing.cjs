// What covers an element from a person's eye or hand. Each function leaves the page as it found it.
const { alphaOf, coloursOf } = require('../../apps/browser/colours.cjs');
const { addStyle, childrenOf, holds, isElement, isText, rangeOf, tagOf, upFrom } = require('../../apps/browser/dom.cjs');
const { CONTROL, FAINT, GRAPHIC, POPUP, TYPED_INTO, blendsIn, boxOf, holdsFixed, isPage, isReadable } = require('../../apps/browser/sight.cjs');
const { isRoomy, layerOf, meet, placedPseudosOf, standInFor, viewport, whyInvisible, whyUndrawn } = require('../../apps/browser/sight.cjs');

/** @typedef {import('../../apps/browser/sight.cjs').Box & { name: string }} View One that lies over the page. */
/** @typedef {(stack: Element[], depth: number) => Element | undefined} CoverIn `depth` is the element's place among those at a point, or -1. */

/** @param {View[]} views @param {number} x @param {number} y */
const viewAt = (views, x, y) => views.find(({ left, top, right, bottom }) => x >= left && x < right && y >= top && y < bottom);

/** Where to try a box, its middle first. @param {import('../../apps/browser/sight.cjs').Box} box */
function pointsIn({ left, top, right, bottom }) {
  const fifths = [0.5, 0.1, 0.9, 0.3, 0.7];
  return fifths.flatMap((down) => fifths.map((across) => [left + across * (right - left), top + down * (bottom - top)]));
}

const isCovered = (/** @type {string} */ why) => why.startsWith('covered');

/** Only as a person can: `scrollIntoView` would also move what has `overflow: hidden`. Gives a function that undoes it. @param {Element} element @param {Element | Range} part */
function scrollTo(element, part) {
  const /** @type {{ node: Element, left: number, top: number }[]} */ before = [];
  const pageStyle = getComputedStyle(document.body && isPage(document.body) ? document.body : document.documentElement);
  for (const node of [...upFrom(element).filter((outer) => !isPage(outer)), document.scrollingElement].filter((it) => !!it)) {
    const whole = node === document.scrollingElement;
    const { overflowX, overflowY } = whole ? pageStyle : getComputedStyle(node);
    const moves = (/** @type {string} */ overflow) => (whole ? /auto|scroll|visible/ : /auto|scroll/).test(overflow);
    const port = whole ? viewport() : node.getBoundingClientRect();
    const rect = part.getClientRects()[0];
    if (!rect || !(moves(overflowX) || moves(overflowY)) || node === part) continue;
    before.push({ node, left: node.scrollLeft, top: node.scrollTop });
    node.scrollBy({
      left: moves(overflowX) ? (rect.left + rect.right - port.left - port.right) / 2 : 0,
      top: moves(overflowY) ? (rect.top + rect.bottom - port.top - port.bottom) / 2 : 0,
      behavior: 'instant',
    });
  }
  return () => before.forEach(({ node, left, top }) => node.scrollTo({ left, top, behavior: 'instant' }));
}

/**
 * Why no point of those parts is free, or '' if one is. It tries scrolling against the reasons that `scrollsIf` picks.
 * @param {Element} element @param {(Element | Range)[]} parts @param {View[]} views @param {CoverIn} coverIn @param {(why: string) => boolean} scrollsIf
 */
function whyNoneIsFree(element, parts, views, coverIn, scrollsIf = () => true) {
  const clippers = upFrom(element).slice(1).filter((node) => !isPage(node) && getComputedStyle(node).overflow !== 'visible');
  const boxed = upFrom(element).find((node) => getComputedStyle(node).display !== 'contents');
  let why = 'off the page';
  function isFree(/** @type {Element | Range} */ part) {
    for (const line of [...part.getClientRects()].slice(0, 20).map((rect) => meet(rect, viewport())).filter(isRoomy)) {
      if (why === 'off the page') why = 'clipped away';
      // A positioned element may escape an ancestor's clip, so the hit test has the last word.
      const clipped = clippers.reduce((rect, node) => meet(rect, node.getBoundingClientRect()), line);
      for (const [x, y] of pointsIn(isRoomy(clipped) ? clipped : line)) {
        const stack = /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementsFromPoint(x, y);
        const depth = stack.findIndex((node) => holds(boxed, node));
        const cover = depth < 0 ? stack.find((node) => node.matches('dialog:modal') && !holds(node, element)) : coverIn(stack, depth);
        const name = viewAt(views, x, y)?.name ?? (cover && tagOf(cover).slice(0, 120));
        if (name) why = `covered by ${name}`;
        else if (depth >= 0) return true;
      }
    }
    return false;
  }
  function isFreeOnceScrolled(/** @type {Element | Range} */ part) {
    const undo = scrollTo(element, part);
    const free = isFree(part);
    undo();
    return free;
  }
  if (parts.some(isFree)) return '';
  return scrollsIf(why) && [parts[0], parts[parts.length - 1]].some(isFreeOnceScrolled) ? '' : why;
}

/** What there is to see: its text, if it has some, and its box, if that is all or holds a picture. @param {Element} element */
function partsToSee(element) {
  const /** @type {(Element | Range)[]} */ parts = [];
  let hasText = false;
  (function collect(node) {
    for (const child of childrenOf(node)) {
      if (parts.length >= 50) return;
      if (isElement(child)) collect(child);
      if (isElement(child) && child.matches(`${GRAPHIC}, ${CONTROL}`) && !whyUndrawn(child)) parts.push(child);
      if (!isText(child) || !child.data.trim() || !rangeOf(child).getClientRects().length) continue;
      hasText = true;
      if (isReadable(child, node)) parts.push(rangeOf(child));
    }
  }(element));
  return !hasText || getComputedStyle(element).backgroundImage !== 'none' ? [...parts, element] : parts;
}

/** @param {Element} node */
function paintsOver(node) {
  const alphas = [getComputedStyle(node), ...placedPseudosOf(node)]
    .map((style) => (style.backgroundImage === 'none' && style.backdropFilter === 'none' ? alphaOf(style.backgroundColor) : 1));
  return layerOf(node).opacity * (node.matches(GRAPHIC) ? 1 : Math.max(...alphas)) >= 0.5;
}

/** Whether surely nothing shows through it. A hit test does not say if it met the element or a pseudo-element. @param {Element} node */
function isOpaque(node) {
  const { style, opacity } = layerOf(node);
  const isSolid = (/** @type {CSSStyleDeclaration} */ its) => opacity * Number(its.opacity) * (coloursOf(its) ? 1 : alphaOf(its.backgroundColor)) > 0.98 && its.mixBlendMode === 'normal';
  const pseudos = placedPseudosOf(node);
  if (!pseudos.length && node.matches('html, body')) return false; // its colour may be the window's, which lies under all
  return pseudos.length ? pseudos.every((it) => isSolid(it) && it.inset === '0px') : isSolid(style);
}

/** A dialog, a menu, a toast or a backdrop, which a person can put away. @param {Element} node */
function floats(node) {
  const { style, opacity } = layerOf(node);
  const alpha = opacity * alphaOf(style.backgroundColor);
  const isBackdrop = alpha >= FAINT && alpha <= 0.98 && boxOf(node).height >= viewport().bottom / 2;
  return node.matches(`${POPUP}, :popover-open, [role=listbox], [role=tooltip], [role=alert], [role=status]`) || isBackdrop || /[1-9]\d*px/.test(style.boxShadow);
}

const isFilledLater = (/** @type {Element} */ image) => layerOf(image).style.backgroundImage !== 'none' || image.getAttributeNames().some((it) => /.src|srcset/.test(it));

/** One from another host may be kept from loading on purpose. @param {Element} element */
function whyBroken(element) {
  if (!(element instanceof HTMLImageElement) || !element.complete || element.naturalWidth) return '';
  // One that loads as it is scrolled to keeps its address in another attribute.
  if (!element.currentSrc) return isFilledLater(element) ? '' : 'a picture that has no source';
  const isRemote = /^https?:\/\/(?!localhost|127\.)/.test(element.currentSrc) && !element.currentSrc.startsWith(`${location.origin}/`);
  return isRemote ? '' : `a picture that did not load: ${element.currentSrc.slice(0, 200)}`;
}

/** A name is cut on purpose, and is still known by its start. An amount that is cut reads as another. @param {Element} element */
function whyCutShort(element) {
  if (!/^\P{L}{0,3}\d{1,3}([, .\u00a0\u202f]\d{3})+([.,]\d\d?)?[\s\p{Sc}%]*$/u.test(element.textContent.trim())) return '';
  const box = upFrom(element).slice(0, 3).find((it) => layerOf(it).style.textOverflow === 'ellipsis' && layerOf(it).style.overflowX !== 'visible');
  const text = document.createRange();
  text.selectNodeContents(element);
  const [whole, shown] = [boxOf(text), meet(boxOf(text), boxOf(box ?? text))];
  return shown.right - shown.left < 0.8 * whole.width && !element.closest('[title]') ? 'an amount that an ellipsis cuts short' : '';
}

/** The last character of a text of several lines. @param {(Element | Range)[]} parts */
function endOf(parts) {
  const last = parts.findLast((it) => it instanceof Range);
  const text = last?.startContainer.childNodes[last.startOffset];
  if (!text || !isText(text)) return undefined;
  const end = new Range();
  end.setStart(text, text.data.trimEnd().length - 1);
  end.setEnd(text, text.data.trimEnd().length);
  return boxOf(end).top >= (parts[0].getClientRects()[0]?.bottom ?? Infinity) - 2 ? end : undefined;
}

/** @param {Element} element @param {(Element | Range)[]} parts @param {View[]} views @param {CoverIn} coverIn @param {(why: string) => boolean} scrollsIf */
function whyEndIsCovered(element, parts, views, coverIn, scrollsIf) {
  const end = endOf(parts);
  const why = end ? whyNoneIsFree(element, [end], views, coverIn, scrollsIf) : '';
  return isCovered(why) ? `at its end ${why}` : '';
}

/** A hit test passes through `pointer-events: none`, and an eye does not. Gives a function that undoes it. @param {Element} element */
const hitAll = (element) => addStyle([...new Set(upFrom(element).map((node) => node.getRootNode()))], '*, ::before, ::after { pointer-events: auto !important }');

/** Whether a splash screen that takes no clicks may lie over it. To restyle the page for each look would be slow. @param {Element} element */
function mayBeVeiled(element) {
  const nearTheTop = [...document.querySelectorAll('body > *, body > * > *, body > * > * > *')].slice(-200);
  return nearTheTop.some((it) => getComputedStyle(it).pointerEvents === 'none' && !holds(it, element) && boxOf(it).height > viewport().bottom / 2 && isOpaque(it));
}

/**
 * Why a visible element surely shows a person nothing, or ''. It scrolls only to get out from under a cover.
 * @param {Element} element @param {boolean} isRead Its text is wanted, to the end.
 */
function whyLost(element, isRead = false) {
  if (whyUndrawn(element)) return '';
  const isTyped = element.matches(`${TYPED_INTO}, select`) && element.value;
  const ink = layerOf(element).style.webkitTextFillColor; // if that is clear, something else draws the text
  if (isTyped && alphaOf(ink) >= FAINT && blendsIn(ink, element, element)) return 'a field whose text has the colour of its background';
  const blur = Number(/blur\(([\d.]+)px/.exec(layerOf(element).style.filter)?.[1]);
  if (isRead && blur >= parseFloat(layerOf(element).style.fontSize) / 4) return 'too blurred to read';
  const parts = partsToSee(element);
  if (!parts.length || document.querySelector('dialog:modal')?.contains(element) === false) return '';
  const isPassing = (/** @type {Element} */ node) => upFrom(node).some((it) => !holds(it, element) && floats(it))
    || (!holds(node, element) && [...node.querySelectorAll(POPUP)].some((it) => !whyUndrawn(it)));
  /** The nearest thing over it decides. @type {CoverIn} */
  const coverIn = (stack, depth) => [stack.slice(0, depth).findLast((it) => isPassing(it) || isOpaque(it))].find((it) => it && !isPassing(it));
  const restore = mayBeVeiled(element) ? hitAll(element) : undefined;
  try {
    const why = whyNoneIsFree(element, parts, [], coverIn, isCovered);
    if (isCovered(why)) return `wholly ${why}`;
    return (isRead && whyEndIsCovered(element, parts, [], coverIn, isCovered)) || whyBroken(element) || whyCutShort(element);
  } finally {
    restore?.();
  }
}

/** The part of the window that the boxes around an element leave it. @param {Element} element */
function portOf(element) {
  let [port, escapes] = [viewport(), ''];
  for (const node of upFrom(element)) {
    const { style } = layerOf(node);
    if (escapes && !holdsFixed(style) && (escapes === 'fixed' || style.position === 'static')) continue;
    if (node !== element && !isPage(node) && style.overflow !== 'visible' && style.display !== 'contents') port = meet(port, boxOf(node));
    escapes = node.matches('dialog:modal, :popover-open') ? 'fixed' : /absolute|fixed/.exec(style.position)?.[0] ?? '';
  }
  return port;
}

/** Whether some of it is out of view, although there is room for all of it. @param {Element} element @param {(Element | Range)[]} parts */
function isPartlyOut(element, parts) {
  const [port, own] = [portOf(element), boxOf(element)];
  const slack = parseFloat(layerOf(element).style.fontSize) * 0.75;
  const boxes = parts.map((part) => meet(boxOf(part), own)).filter(isRoomy);
  return /** @type {const} */ ([['left', 'right'], ['top', 'bottom']]).some(([from, to]) => {
    const [first, last] = [Math.min(...boxes.map((it) => it[from])), Math.max(...boxes.map((it) => it[to]))];
    return last - first <= port[to] - port[from] && (first < port[from] - slack || last > port[to] + slack);
  });
}

/** Why a person does not see it now, or '' if they do. Null if there is no telling. @param {Element} given @param {View[]} views */
function whyNotShowing(given, views) {
  if (whyInvisible(given)) return whyInvisible(given);
  const element = (whyUndrawn(given) && standInFor(given)) || given;
  const parts = partsToSee(element);
  if (!parts.length) return 'transparent';
  if (upFrom(element).some((node) => node.inert)) return null; // no hit test finds it
  const /** @type {CoverIn} */ coverIn = (stack, depth) => stack.slice(0, depth).find(paintsOver);
  const restore = hitAll(element);
  try {
    const why = whyNoneIsFree(element, parts, views, coverIn, () => false);
    if (isCovered(why)) return why;
    if (!why && !isPartlyOut(element, parts)) return whyEndIsCovered(element, parts, views, coverIn, () => false) || whyBroken(element);
    return `${why ? 'scrolled' : 'partly'} out of view; write a \`scroll\` step first, or use \`visible\` if it need not be in view`;
  } finally {
    restore();
  }
}

module.exports = { pointsIn, scrollTo, viewAt, whyLost, whyNoneIsFree, whyNotShowing };
