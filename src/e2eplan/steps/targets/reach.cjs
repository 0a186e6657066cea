// What keeps a person from acting on an element.
const { below, holds, holdsPoint, parentOf, upFrom } = require('../../apps/browser/dom.cjs');
const { CONTROL, FAINT, boxOf, isDrawn, isRoomy, layerOf, meet, standInFor, viewport, whyInvisible, whyUndrawn } = require('../../apps/browser/sight.cjs');
const { editorWith } = require('./editors.cjs');
const { isPlaceholderOf, stretchedLinkOver } = require('./overlays.cjs');
const { scrollTo, viewAt, whyNoneIsFree } = require('./showing.cjs');

/**
 * `by` is what the step uses. `drags` says that the window has no frame, so that its page may have drag regions.
 * @typedef {{ by: 'pointer' | 'keys' | 'files' | 'scrolling', views: import('./showing.cjs').View[], drags: boolean, offset: number[] | null }} Way
 */
/**
 * `reveal` counts the levels up to an element on which the pointer may make it appear. With `by_label`, its label takes the click.
 * `aside` is a place for the pointer, from the element's corner, at which what covers it may go.
 * With `by_placeholder`, a click on that must give it the focus.
 * @typedef {{ why: string, reveal?: number, by_label?: boolean, by_placeholder?: boolean, aside?: number[] }} Reach
 */

const AIMED = Symbol.for('e2e.aimed'); // where the action finds the element
const reachedElement = () => Reflect.get(document, AIMED).element.deref();

/** The last element at the point that says `drag` or `no-drag` decides, whatever lies on top. @param {number} x @param {number} y */
function isInDragRegion(x, y) {
  const regionOf = (/** @type {Element} */ node) => getComputedStyle(node).getPropertyValue('-webkit-app-region');
  const decides = (/** @type {Element} */ node) => /drag/.test(regionOf(node)) && holdsPoint(boxOf(node), x, y) && node.checkVisibility({ visibilityProperty: true });
  const last = below(document).findLast(decides);
  return last !== undefined && regionOf(last) === 'drag';
}

/** Playwright's own check finds what covers it in the page. @param {Element} element @param {Way} way */
function whyNoPointer(element, { views, drags, offset }) {
  if (!views.length && !drags) return '';
  function pointOf() {
    const box = boxOf(element);
    if (offset) return [box.left + element.clientLeft + offset[0], box.top + element.clientTop + offset[1]];
    const { left, top, right, bottom } = [...element.getClientRects()].map((line) => meet(line, viewport())).find(isRoomy) ?? box;
    return [(left + right) / 2, (top + bottom) / 2];
  }
  const [across, down] = pointOf();
  const isInView = /** @type {Document} */ (element.getRootNode()).elementsFromPoint(across, down).some((node) => holds(element, node));
  const undo = isInView ? undefined : scrollTo(element, element);
  const [x, y] = pointOf();
  const view = viewAt(views, x, y);
  const why = view ? `covered by ${view.name}` : drags && isInDragRegion(x, y) && 'in a drag region, where the system takes the mouse; it needs `app-region: no-drag`';
  undo?.();
  return why || '';
}

/** A person gives a field the focus with a click on it, or on what it is drawn in. @param {Element} element @param {Way} way */
function whyCovered(element, { views }) {
  if (upFrom(element).some((node) => node.inert)) return 'inert';
  const hit = upFrom(element).find((node) => getComputedStyle(node).pointerEvents !== 'none') ?? document.documentElement;
  const isItsLabel = (/** @type {Element} */ node) => node.closest('label')?.control === element;
  const why = whyNoneIsFree(hit, [element], views, (stack, depth) => stack.slice(0, depth).find((node) => !isItsLabel(node)));
  return why.startsWith('covered') ? why : ''; // the app's own scroll bar may lead to the rest
}

/** What lies at its middle, from the top down. @param {Element} element */
function stackAt(element) {
  const { left, top, right, bottom } = boxOf(element);
  return /** @type {Document} */ (element.getRootNode()).elementsFromPoint((left + right) / 2, (top + bottom) / 2);
}

/** A tooltip goes once the pointer has left. The nearest bare place keeps open what holds the element. @param {Element} element */
function placeAside(element) {
  const shares = [0.5, 0.02, 0.98, 0.25, 0.75];
  const corner = boxOf(element);
  for (const node of upFrom(element)) {
    const { left, top, right, bottom } = meet(boxOf(node), viewport());
    for (const [x, y] of shares.flatMap((down) => shares.map((across) => [left + across * (right - left), top + down * (bottom - top)]))) {
      const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x, y);
      if (hit && (holds(hit, element) || holds(element, hit))) return [x - corner.left, y - corner.top];
    }
  }
  return [-1 - corner.left, -1 - corner.top]; // out of the page
}

/** @param {Element} element @param {string} why @returns {Reach} */
function unseen(element, why) {
  const chain = upFrom(element);
  const place = chain.find((node) => node.checkVisibility({ visibilityProperty: true }) && isRoomy(meet(boxOf(node), layerOf(node).own.flow)));
  // Some things fade in only as they are scrolled to.
  if (/transparent|visibility|blank/.test(why) && place && !stackAt(element).includes(place)) scrollTo(element, element);
  const mayReveal = place && !place.matches('html, body, :hover');
  return { why: `not visible: it is ${why}`, reveal: mayReveal ? chain.indexOf(place) : undefined };
}

/** @param {Element} element @param {Way} way @returns {Reach} */
function reachOf(element, way) {
  const why = whyInvisible(element);
  const parent = parentOf(element);
  const isInSight = () => !parent || ['', 'without a size'].includes(whyInvisible(parent));
  const drawn = (whyUndrawn(element) && standInFor(element)) || element;
  if (way.by === 'pointer') {
    // A handle or a chart's hot spot has nothing to show.
    const isHotSpot = why === 'transparent' && layerOf(parent).opacity >= FAINT && !element.textContent.trim() && !element.childElementCount
      && !element.matches(`${CONTROL}, button, a, img, [role=button]`) && (element instanceof SVGElement || !isDrawn(element));
    if (why && !isHotSpot) return unseen(element, why);
    const link = stretchedLinkOver(element);
    if (link && !stackAt(element).includes(element)) scrollTo(element, element);
    const stack = stackAt(element);
    const over = stack[0] && (stack[0] === link || isPlaceholderOf(stack[0], element)) ? stack[0] : undefined;
    const byLabel = drawn !== element && drawn.localName === 'label' && stack[0] !== element;
    const isCovered = !byLabel && !over && !way.offset && stack.includes(element) && !holds(element, stack[0]);
    Reflect.set(document, AIMED, { element: new WeakRef(byLabel ? drawn : element), over });
    return { why: whyNoPointer(byLabel ? drawn : element, way), by_label: byLabel, aside: isCovered ? placeAside(element) : undefined };
  }
  Reflect.set(document, AIMED, { element: new WeakRef(element) });
  // A file input is hidden behind a button, and some things fade in as they are scrolled to.
  const needsNoSight = way.by === 'files' ? isInSight() : way.by === 'scrolling' && ['transparent', 'without a size'].includes(why);
  if (why) return needsNoSight ? { why: '' } : unseen(element, why);
  // The list that a combo box has opened may lay a backdrop over it, while it goes on taking the keys.
  const isChoosing = way.by === 'keys' && element.matches(':focus') && element.closest('[aria-expanded=true]');
  const covered = isChoosing ? '' : whyCovered(editorWith(element)?.frame ?? drawn, way);
  const [top] = covered ? stackAt(element) : [];
  if (top && way.by === 'keys' && isPlaceholderOf(top, element)) return element.matches(':focus') ? { why: '' } : { why: covered, by_placeholder: true };
  return { why: covered, aside: covered ? placeAside(element) : undefined };
}

module.exports = { AIMED, reachOf, reachedElement };
