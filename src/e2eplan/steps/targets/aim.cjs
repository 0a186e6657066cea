// Where to point at the element that was just found within reach, once it is still, enabled and not covered.
const { focusedIn, holds, intersectionOf, upFrom } = require('../../apps/browser/dom.cjs');
const { TYPED_INTO, boxOf, isRoomy, meet } = require('../../apps/browser/sight.cjs');
const { AIMED } = require('./reach.cjs');
const { readEnabled } = require('./read.cjs');

const PRESSING = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const SWAY_PIXELS = 2; // in a frame
const LEAPT_PIXELS = 4; // a moving mouse reports no point in a gap as narrow as this

/**
 * `over` takes the pointer for it. `blurTimers` has the seconds of each brief timer that the press has set off.
 * @typedef {{ element: WeakRef<Element>, over?: Element, missed?: boolean, guard?: AbortController, isOnItsWay?: boolean, blurTimers?: number[] }} Aim
 */

const placeOf = (/** @type {Element} */ element) => JSON.stringify(element.getBoundingClientRect());
const animationsOf = (/** @type {Element} */ element) => upFrom(element).flatMap((node) => node.getAnimations()).filter((it) => it.playState === 'running');
const isAnimated = (/** @type {Element} */ element) => animationsOf(element).length > 0;
/** It will never be still, so a person does not wait for that. @param {Element} element */
const isPulsing = (element) => isAnimated(element) && animationsOf(element).every((it) => it.effect?.getComputedTiming().endTime === Infinity);

/** As Playwright chooses it. @param {Element} element @param {number[] | null} offset */
function pointAt(element, offset) {
  const { left, top, right, bottom } = (!offset && [...element.getClientRects()].find(isRoomy)) || element.getBoundingClientRect();
  return offset ? [left + element.clientLeft + offset[0], top + element.clientTop + offset[1]] : [(left + right) / 2, (top + bottom) / 2];
}

/** The page may change while the pointer is on its way. Then whatever is there must not hear of it. @param {Aim} aim @param {Element} element @param {string[]} events */
function guard(aim, element, events) {
  aim.guard = new AbortController();
  const judge = (/** @type {Event} */ event) => {
    if (!event.isTrusted || aim.isOnItsWay) return;
    aim.missed ??= !event.composedPath().includes(element);
    if (!aim.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const name of events) addEventListener(name, judge, { capture: true, signal: aim.guard.signal });
  addEventListener('e2e:blurred', (event) => { aim.blurTimers = /** @type {CustomEvent} */ (event).detail; }, { signal: aim.guard.signal });
  return aim.guard;
}

/** A point that the pointer must pass, between what it is on and a menu of that which holds the element. @param {Element} element */
function gapBefore(element) {
  const chain = upFrom(element);
  const owner = chain.find((node) => node.matches(':hover'));
  if (!owner || owner.matches('html, body')) return undefined;
  const menu = chain.slice(0, chain.indexOf(owner)).findLast((node) => /absolute|fixed/.test(getComputedStyle(node).position));
  if (!menu) return undefined;
  const { left, top, right, bottom } = meet(boxOf(owner), boxOf(menu));
  if (Math.max(left - right, top - bottom) <= LEAPT_PIXELS) return undefined;
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x, y);
  return hit && !holds(owner, hit) ? [x, y] : undefined;
}

/** Whether a press on the element takes the focus from something that may have opened a list. @param {Element} element */
function mayCloseAList(element) {
  const focused = focusedIn(document.activeElement ?? document.body);
  return !holds(focused, element) && (focused.isContentEditable || focused.matches(`${TYPED_INTO}, [aria-expanded=true]`));
}

/**
 * The point is `at`. It gives `{}` if the element must be scrolled to, and false if it is not ready in time.
 * @param {number[] | null} offset @param {boolean} presses @param {number} frames
 */
async function takeAim(offset, presses, frames) {
  const /** @type {Aim | undefined} */ aim = Reflect.get(document, AIMED);
  const element = aim?.element.deref();
  if (!aim || !element || visualViewport?.scale !== 1) return {};
  let [place, point, stillFor] = [placeOf(element), pointAt(element, offset), 0];
  for (let frame = 0; frame < frames; frame += 1) {
    const { intersectionRatio } = await intersectionOf(element); // which comes after the next frame, whatever the app's clock does
    if (Reflect.get(document, AIMED) !== aim || !element.isConnected) break;
    const [x, y] = pointAt(element, offset);
    const isMoving = placeOf(element) !== place;
    const sways = isMoving && isPulsing(element) && Math.hypot(x - point[0], y - point[1]) <= SWAY_PIXELS;
    [place, point, stillFor] = [placeOf(element), [x, y], isMoving && !sways ? 0 : stillFor + 1];
    if (stillFor < (isAnimated(element) ? 2 : 1)) continue; // an animation's first frame moves nothing
    if (intersectionRatio < 0.99 && !sways) return {};
    if (intersectionRatio < 0.99) Reflect.get(element, 'scrollIntoViewIfNeeded').call(element); // Playwright would wait for ever
    const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x, y);
    if (!hit || !(holds(element, hit) || hit === aim.over) || (presses && !readEnabled(element))) continue;
    guard(aim, hit === aim.over ? hit : element, presses ? PRESSING : ['mousemove']);
    const gap = gapBefore(element);
    aim.isOnItsWay = Boolean(gap);
    return { at: [x, y], gap, blurs: presses && mayCloseAList(element) };
  }
  return false;
}

/** With the pointer in the gap, whether the element is still there. */
function goOn() {
  const /** @type {Aim} */ aim = Reflect.get(document, AIMED);
  aim.isOnItsWay = false;
  return Boolean(aim.element.deref()?.checkVisibility({ visibilityProperty: true }));
}

const blurTimers = () => Reflect.get(document, AIMED).blurTimers ?? [];

/** After the next frame, whether the element has gone. */
async function hasGone() {
  await intersectionOf(document.documentElement);
  return !goOn();
}

/** Whether the pointer came down on something else. */
function endAim() {
  const /** @type {Aim | undefined} */ aim = Reflect.get(document, AIMED);
  Reflect.deleteProperty(document, AIMED);
  aim?.guard?.abort();
  return aim?.missed === true;
}

module.exports = { PRESSING, blurTimers, endAim, goOn, guard, hasGone, isAnimated, placeOf, takeAim };
