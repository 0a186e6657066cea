// Whether a person can see an element, after scrolling if need be, and which of its text they can read.
const { alphaOf, coloursOf, isLostOn, windowColours } = require('./colours.cjs');
const { below, childrenOf, holds, isElement, isText, parentOf, rangeOf, squeeze, upFrom } = require('./dom.cjs');
const { mayTakeTheWheel } = require('./wheel.cjs');

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/**
 * Where content can be seen, which is `flow`. That is what the browser lets a person scroll to, unless the app takes the
 * wheel itself, or holds the page still behind a dialog. What is placed outside `open` has been put away.
 * @typedef {{ open: Box, flow: Box }} Area
 */
/** @typedef {{ style: CSSStyleDeclaration, opacity: number, isCutOut: boolean, isShortened: boolean, ground?: Element, colours?: number[][], painters?: Element[], own: Area, inner: Area }} Layer */

const FAINT = 0.05;
const TINY_PIXELS = 3; // the height of a line that nobody can read
const GRAPHIC = 'img, svg, canvas, video, iframe, webview, embed, object';
const SHAPE = 'svg :is(circle, ellipse, image, path, polygon, polyline, rect, use)';
const MESSAGE = '[role=alert], [role=status], [aria-live], output, p, h1, h2, h3, h4, h5, h6';
const CONTROL = 'input, select, textarea';
const TYPED_INTO = 'textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=file], [type=range], [type=color], [type=image])';
const POPUP = 'dialog, [aria-modal=true], [role=dialog], [role=alertdialog], [role=menu]';
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** @type {(a: Box, b: Box) => Box} */
const meet = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const isRoomy = (/** @type {Box} */ { left, top, right, bottom }) => right > left && bottom > top && Math.max(right - left, bottom - top) > 1;
/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => isRoomy(meet(a, b));
const boxOf = (/** @type {Element | Range} */ it) => it.getBoundingClientRect();
/** Without its scroll bars. */
const viewport = () => ({ left: 0, top: 0, right: visualViewport?.width ?? innerWidth, bottom: visualViewport?.height ?? innerHeight });
/** Its `overflow` is that of the window. @param {Element} node */
const isPage = (node) => node === document.documentElement || (node === document.body && getComputedStyle(document.documentElement).overflow === 'visible');

/** All that scrolling can bring into the port. @param {Element} node @param {Box} port @param {CSSStyleDeclaration} style @returns {Area} */
function scrolledArea(node, port, { overflowX, overflowY, direction, flexDirection }) {
  const [wider, taller] = [node.scrollWidth - node.clientWidth, node.scrollHeight - node.clientHeight];
  const left = port.left - node.scrollLeft - (node.scrollLeft < 0 || (direction === 'rtl') !== (flexDirection === 'row-reverse') ? wider : 0);
  const top = port.top - node.scrollTop - (node.scrollTop < 0 || flexDirection === 'column-reverse' ? taller : 0);
  const across = { left, right: left + port.right - port.left + wider };
  const down = { top, bottom: top + port.bottom - port.top + taller };
  const where = (/** @type {RegExp} */ moves) => ({
    left: port.left, top: port.top, right: port.right, bottom: port.bottom, ...(moves.test(overflowX) && across), ...(moves.test(overflowY) && down),
  });
  return { open: where(/auto|scroll|visible/), flow: where(/auto|scroll|visible|hidden/) };
}

function isBehindADialog() {
  const isBackdrop = (/** @type {Element} */ it) => getComputedStyle(it).position === 'fixed' && boxOf(it).height >= viewport().bottom - 1;
  return document.elementsFromPoint(viewport().right / 2, 1).some(isBackdrop)
    || [...document.querySelectorAll(POPUP)].some((it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
}

/** Narrows the flow to what the browser scrolls to, unless the app does the rest. @param {Element} node @param {Area} area @param {Box} native @returns {Area} */
function reachable(node, area, native) {
  const isAll = JSON.stringify(native) === JSON.stringify(area.flow);
  return isAll || mayTakeTheWheel(node) || (node === document.body && isBehindADialog()) ? area : { ...area, flow: native };
}

function pageArea() {
  const { body, documentElement: root } = document;
  const { overflowX, overflowY, direction } = getComputedStyle(body && isPage(body) ? body : root);
  const { open, flow } = scrolledArea(document.scrollingElement ?? root, viewport(), /** @type {any} */ ({ overflowX, overflowY, direction }));
  const { top, bottom } = boxOf(body ?? root); // a dialog may hold the page still by fixing its position
  return reachable(body ?? root, { open, flow: { ...flow, top: Math.min(flow.top, top), bottom: Math.max(flow.bottom, bottom) } }, open);
}

/** Whether `clip` or `clip-path` leaves nothing of it. @param {Element} element @param {CSSStyleDeclaration} style */
function isCutAway(element, { clip, clipPath, position }) {
  const [top, right, bottom, left] = clip.match(/-?[\d.]+|auto(?=[,)])/g)?.map(Number) ?? [];
  if (/absolute|fixed/.test(position) && (right <= left || bottom <= top || (right - left <= 1 && bottom - top <= 1))) return true;
  const [, shape, given = ''] = /^(inset|circle|ellipse|polygon)\(([^()]*)\)/.exec(clipPath) ?? [];
  const lengths = given.split(/round|at/)[0].match(/-?[\d.]+(%|px)/g) ?? [];
  if (!lengths.length) return false;
  const { width, height } = boxOf(element);
  const pixels = (/** @type {string} */ length, /** @type {number} */ whole) => parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
  if (shape === 'inset') {
    const [above = '', after = above, under = above, before = after] = lengths;
    return pixels(above, height) + pixels(under, height) >= height || pixels(before, width) + pixels(after, width) >= width;
  }
  if (shape !== 'polygon') return lengths.some((radius) => !parseFloat(radius));
  return [width, height].some((whole, axis) => new Set(lengths.filter((_, at) => at % 2 === axis).map((it) => pixels(it, whole))).size === 1);
}

const isMoved = (/** @type {CSSStyleDeclaration} */ style) => style.transform !== 'none' || style.translate !== 'none';
const holdsFixed = (/** @type {CSSStyleDeclaration} */ style) => isMoved(style) || style.scale !== 'none' || style.filter !== 'none'
  || style.backdropFilter !== 'none' || /paint|layout|strict|content/.test(style.contain) || style.willChange.includes('transform');

/** Kept until the script that asks has ended, so that a list of elements takes no longer than its length. @type {Map<Element | null, any>} */
const layers = new Map();

/** @returns {Layer} */
function windowLayer() {
  if (!layers.size) {
    void (async () => { await null; layers.clear(); })(); // an app may have replaced `Promise`
    layers.set(null, { opacity: 1, isCutOut: false, own: { open: viewport(), flow: viewport() }, inner: pageArea() });
  }
  return layers.get(null);
}

/** A positioned element escapes the clips of those between it and what it is placed in. @param {Element} element @param {CSSStyleDeclaration} style @param {Element | undefined} parent */
function areaOf(element, style, parent) {
  const isFixed = style.position === 'fixed';
  if (element.matches('html, body') || !(isFixed || style.position === 'absolute' || isMoved(style))) return layerOf(parent).inner;
  const places = (/** @type {CSSStyleDeclaration} */ its) => holdsFixed(its) || (!isFixed && its.position !== 'static');
  const holder = isFixed || style.position === 'absolute' ? upFrom(parent).find((node) => places(layerOf(node).style)) : parent;
  const area = isFixed && !holder ? windowLayer().own : layerOf(holder).inner;
  // It has been pushed out of its place, as a closed drawer is, and does not merely lie further down with it.
  const isPushedOut = !overlap(boxOf(element), area.open) && (!holder || overlap(boxOf(holder), area.open));
  return isPushedOut ? { open: area.open, flow: meet(area.open, area.flow) } : area;
}

/** @param {Element | undefined} element @returns {Layer} */
function layerOf(element) {
  const whole = windowLayer();
  if (!element || layers.has(element)) return element ? layers.get(element) : whole;
  const style = getComputedStyle(element);
  const parent = element.matches('dialog:modal, :popover-open') ? undefined : parentOf(element);
  const outer = layerOf(parent);
  if (style.display === 'contents') return layers.set(element, { ...outer, style, own: outer.inner }).get(element);
  const [, share = 1] = /opacity\(([\d.]+)\)/.exec(style.filter) ?? [];
  const own = areaOf(element, style, parent);
  let [inner, { isShortened }] = [own, outer];
  if (style.overflow !== 'visible' && !/^(inline|table-row.*)$/.test(style.display) && !isPage(element) && element instanceof HTMLElement) {
    const port = meet(boxOf(element), own.flow);
    const hasPort = element.clientWidth > 0 && element.clientHeight > 0 && isRoomy(port);
    inner = hasPort ? reachable(element, scrolledArea(element, boxOf(element), style), scrolledArea(element, port, style).open) : { open: NOWHERE, flow: NOWHERE };
    isShortened = hasPort && (style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none');
  }
  // It is given its height only as it comes near the view.
  const awaitsRoom = style.contentVisibility === 'auto' && boxOf(element).top > viewport().bottom && boxOf(element).top <= own.flow.bottom + 1;
  if (awaitsRoom && inner === own) inner = { open: { ...own.open, bottom: Infinity }, flow: { ...own.flow, bottom: Infinity } };
  const ground = isFilled(style) ? element : outer.ground;
  const layer = { style, own, inner, isShortened, ground, opacity: outer.opacity * Number(style.opacity) * Number(share), isCutOut: outer.isCutOut || isCutAway(element, style) };
  layers.set(element, layer);
  return layer;
}

const isFilled = (/** @type {CSSStyleDeclaration} */ style) => alphaOf(style.backgroundColor) >= FAINT || (style.backgroundImage !== 'none' && style.backgroundClip !== 'text');
const hasPseudo = (/** @type {Element} */ element) => ['::before', '::after'].some((part) => getComputedStyle(element, part).content !== 'none');
const placedPseudosOf = (/** @type {Element} */ node) => ['::before', '::after'].map((name) => getComputedStyle(node, name))
  .filter(({ content, position }) => content !== 'none' && position !== 'static');
const isAPatch = (/** @type {CSSStyleDeclaration} */ style) => isFilled(style) && style.display !== 'none' && style.visibility === 'visible'
  && Number(style.opacity) >= FAINT && Math.min(parseFloat(style.width), parseFloat(style.height)) > 1;
/** Whether its box is drawn, whatever it holds. `shows` judges the colours of that. @param {Element} element */
function isDrawn(element, shows = (/** @type {string} */ colour) => alphaOf(colour) >= FAINT) {
  const { style } = layerOf(element);
  const hasBorder = () => ['top', 'right', 'bottom', 'left']
    .some((side) => style.getPropertyValue(`border-${side}-width`) !== '0px' && shows(style.getPropertyValue(`border-${side}-color`)));
  return (isFilled(style) && (style.backgroundImage !== 'none' || shows(style.backgroundColor))) || element.matches(`${GRAPHIC}, ${CONTROL}`)
    || (/[1-9]/.test(style.borderWidth) && (style.borderImageSource !== 'none' || hasBorder())) || style.boxShadow !== 'none' || hasPseudo(element);
}

/** Whether it surely has the colour of what lies behind it. @param {string} colour @param {Element | Range} part @param {Element | undefined} holder */
function blendsIn(colour, part, holder, isInk = true) {
  const { ground } = layerOf(holder);
  const behind = layerOf(ground);
  behind.colours ??= (ground ? coloursOf(behind.style) : windowColours()) ?? [];
  if (!behind.colours.length || !behind.colours.every((it) => isLostOn(colour, it, isInk))) return false;
  const box = boxOf(part);
  if (ground && !overlap(box, boxOf(ground))) return false;
  const isTinted = (/** @type {CSSStyleDeclaration} */ its) => its.mixBlendMode !== 'normal' || its.filter !== 'none' || its.backdropFilter !== 'none'
    || its.borderImageSource !== 'none' || its.boxShadow.includes('inset');
  if (upFrom(holder).some((node) => (!ground || holds(ground, node)) && (hasPseudo(node) || isTinted(layerOf(node).style)))) return false;
  behind.painters ??= below(ground ?? document).filter((it) => it.checkVisibility() && (isDrawn(it) || it.matches(SHAPE)));
  return !behind.painters.some((it) => overlap(boxOf(it), box) && !(holder && holds(it, holder)) && it !== part);
}

/** @param {Element} holder @param {Element | Range} part */
function hasInk(holder, part = holder) {
  const { style, opacity, isCutOut } = layerOf(holder);
  const paint = holder instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  const isPainted = (alphaOf(paint) >= FAINT && !blendsIn(paint, part, holder)) || style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0
    || upFrom(holder).some((outer) => layerOf(outer).style.backgroundClip === 'text');
  return isPainted && style.visibility === 'visible' && opacity >= FAINT && !isCutOut;
}
/** @param {Text} text @param {Element} holder */
function isReadable(text, holder) {
  const box = boxOf(rangeOf(text));
  return box.height > TINY_PIXELS && overlap(box, layerOf(holder).inner.flow) && hasInk(holder, rangeOf(text));
}
/** Those that are not folded away. @param {Element} element */
function shownChildrenOf(element) {
  if (layerOf(element).style.contentVisibility === 'hidden') return [];
  return childrenOf(element).filter((child) => element.localName !== 'details' || element.open || child.localName === 'summary');
}

/** Unlike a list or a place to drop things, it is nothing without its text. @param {Element} element */
const isAMessage = (element) => !element.isContentEditable
  && (element.matches(MESSAGE) || [...element.attributes].some(({ name, value }) => /^(id|class|data-test.*)$/.test(name) && /(error|warning|alert|toast)\b/i.test(value)));

/** Why nothing that it draws or holds can be seen, or '' if something can. @param {Element} element @returns {string} */
function whyUndrawn(element) {
  const { display } = getComputedStyle(element);
  if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return 'not displayed';
  const { style, opacity, isCutOut, own } = layerOf(element);
  if (opacity < FAINT) return 'transparent';
  if (isCutOut) return 'clipped away';
  const { left, top, right, bottom } = boxOf(element);
  const stroke = element instanceof SVGGeometryElement && style.stroke !== 'none' ? 0.5 : 0; // a level line has no height
  const box = { left, top, right: right + stroke, bottom: bottom + stroke };
  let why = '';
  if (style.visibility !== 'visible') why = 'hidden by `visibility`';
  else if (!isRoomy(box)) why = 'without a size';
  else if (!overlap(box, own.flow)) why = overlap(box, style.position === 'fixed' ? viewport() : windowLayer().inner.open) ? 'clipped away' : 'off the page';
  // With no box that shows, as the holder of toasts has none, it is seen by what it holds. So is a bare box around text.
  const isBare = (/** @type {Element} */ it) => !it.textContent.trim() && !it.childElementCount && !it.shadowRoot && !isDrawn(it);
  const holdsWhatShows = shownChildrenOf(element).some((child) => (
    isElement(child) ? !whyUndrawn(child) && !(why && display !== 'contents' && isBare(child)) : isText(child) && child.data.trim() && isReadable(child, element)));
  if (holdsWhatShows || (why === 'without a size' && placedPseudosOf(element).some(isAPatch))) return '';
  if (why) return why;
  if (isBare(element) && isAMessage(element)) return 'empty';
  const standsOut = (/** @type {string} */ colour) => alphaOf(colour) >= FAINT && !blendsIn(colour, element, parentOf(element), false);
  return squeeze(element.textContent) && !isDrawn(element, standsOut) ? 'blank, as none of its text can be seen' : '';
}

/** What a person sees and uses in the place of a control that is not drawn itself. @param {Element} control */
function standInFor(control) {
  if (control.matches('select option, select optgroup')) {
    const list = control.closest('select');
    return list && getComputedStyle(control).display !== 'none' && !whyInvisible(list) ? list : undefined;
  }
  const label = control.matches('[type=checkbox], [type=radio], [type=file]') && [...control.labels ?? []].find((it) => !whyUndrawn(it));
  if (label) return label;
  if (!control.checkVisibility({ visibilityProperty: true })) return undefined;
  const around = upFrom(control).slice(1, 4).filter((node) => !node.matches('body, html') && isRoomy(boxOf(node)) && !whyUndrawn(node));
  // Editors and terminals take their keys through a field that nobody sees.
  const takesKeys = Reflect.get(control, 'editContext') || control.matches('textarea, input[role=combobox]');
  if (takesKeys && layerOf(control).style.position !== 'static') return around[0];
  if (!control.matches(CONTROL)) return undefined;
  const liesThere = (/** @type {Element} */ it) => overlap(boxOf(it), boxOf(control));
  const drawsIt = (/** @type {Element} */ it) => !it.contains(control) && liesThere(it) && !whyUndrawn(it);
  const framesIt = (/** @type {Element} */ it) => liesThere(it) && boxOf(it).height < 3 * boxOf(control).height && isDrawn(it);
  return around.find((node) => framesIt(node) || [...node.children].some(drawsIt));
}

/** Why a person cannot see it, or '' if they can. What covers it does not count. @param {Element} element @returns {string} */
function whyInvisible(element) {
  const why = whyUndrawn(element);
  return why && standInFor(element) ? '' : why;
}

/** For a target's `visible`. `or empty` lets pass what has no text to hide, and so may have no size. @param {Element} element @param {boolean | 'or empty'} wanted */
function hasVisibility(element, wanted) {
  const why = whyInvisible(element);
  return wanted === 'or empty' ? !why || ((why === 'without a size' || !element.childElementCount) && !shownText(element)) : !why === wanted;
}

/** What a field holds, and what a style sheet writes, which is in no text node. @param {Element} node @param {string} text @returns {string} */
function withUnwritten(node, text) {
  const [before, after] = ['::before', '::after'].map((part) => {
    const style = getComputedStyle(node, part);
    if (!style.content.includes('"') || style.display === 'none' || style.visibility !== 'visible' || Number(style.opacity) < FAINT) return '';
    const strings = [...style.content.matchAll(/(url\(|\/ )?"((?:\\.|[^"\\])*)"/g)].filter(([, isNoText]) => !isNoText);
    return strings.map(([, , it]) => it.replace(/\\a /g, ' ').replace(/\\(.)/g, '$1')).join('');
  });
  const own = node.matches(TYPED_INTO) && node.type !== 'password' ? ` ${node.value} ` : text;
  const whole = before + own + after;
  return whole === text || (hasInk(node) && overlap(boxOf(node), layerOf(node).own.flow)) ? whole : text;
}

/** A closed list shows only its choice. @param {Element} node @param {string} text */
const withChoice = (node, text) => (node instanceof HTMLSelectElement && !node.multiple && node.size <= 1 && text.trim() ? ` ${node.selectedOptions[0]?.label ?? ''} ` : text);

/**
 * Blocks are set apart by `gap`. With `all`, what is transparent or clipped away counts. `more` adds to each element's text, and `part` takes from each text node's.
 * @param {Element} node @param {boolean} all @param {typeof withUnwritten} more @returns {string}
 */
function textOf(node, all, gap = ' ', more = withChoice, part = (/** @type {Text} */ text, /** @type {Element} */ _) => text.data, top = node) {
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' && node !== top) return '';
  if (node === top && node.matches(TYPED_INTO)) return node.value;
  if (node.localName === 'input' && ['button', 'submit', 'reset'].includes(node.type ?? '')) return all || !whyUndrawn(node) ? node.value : '';
  if (node.localName === 'textarea') return all || !whyUndrawn(node) ? gap + node.value + gap : '';
  const hasNoLines = node.localName === 'option'; // the browser draws its text itself
  // Text that ends in an ellipsis is read whole, or its length would depend on the font.
  const isRead = (/** @type {Text} */ text) => (layerOf(node).isShortened ? hasInk(node, rangeOf(text)) && isRoomy(boxOf(rangeOf(text))) : isReadable(text, node));
  const shows = (/** @type {Text} */ text) => (all || hasNoLines ? visibility === 'visible' || getComputedStyle(top).visibility !== 'visible' : isRead(text));
  const text = more(node, shownChildrenOf(node).map((child) => {
    if (isElement(child)) return textOf(child, all, gap, more, part, top);
    if (!isText(child) || (child.data.trim() && !shows(child))) return '';
    return all || hasNoLines || !child.data.trim() ? child.data : part(child, node);
  }).join(''));
  return node.localName !== 'br' && /^(inline|contents|ruby)/.test(display) ? text : gap + text + gap;
}
/** The text that a person reads in it. Of an element that is not visible, the text that it would show. @param {Element} element */
const shownText = (element) => squeeze(textOf(element, Boolean(whyUndrawn(element))));
const wholeText = (/** @type {Element} */ element) => squeeze(textOf(element, Boolean(whyUndrawn(element)), ' ', withUnwritten));

module.exports = {
  CONTROL, FAINT, GRAPHIC, POPUP, TYPED_INTO, blendsIn, boxOf, hasVisibility, holdsFixed, isDrawn, isPage, isReadable, isRoomy, layerOf, meet, placedPseudosOf,
  shownText, standInFor, textOf, viewport, wholeText, whyInvisible, whyUndrawn, withUnwritten,
};
