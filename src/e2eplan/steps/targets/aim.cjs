// Where to point at the element that was just found within reach, once it is still, enabled and not covered.
const { holds, intersectionOf, upFrom } = require('../../apps/browser/dom.cjs');
const { isRoomy } = require('../../apps/browser/sight.cjs');
const { AIMED } = require('./reach.cjs');
const { readEnabled } = require('./read.cjs');

const PRESSING = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];

/** @typedef {{ element: WeakRef<Element>, over?: Element, missed?: boolean, guard?: AbortController }} Aim `over` takes the pointer for it. */

const placeOf = (/** @type {Element} */ element) => JSON.stringify(element.getBoundingClientRect());
const isAnimated = (/** @type {Element} */ element) => upFrom(element).some((node) => node.getAnimations().some((it) => it.playState === 'running'));

/** As Playwright chooses it. @param {Element} element @param {number[] | null} offset */
function pointAt(element, offset) {
  const { left, top, right, bottom } = (!offset && [...element.getClientRects()].find(isRoomy)) || element.getBoundingClientRect();
  return offset ? [left + element.clientLeft + offset[0], top + element.clientTop + offset[1]] : [(left + right) / 2, (top + bottom) / 2];
}

/** The page may change while the pointer is on its way. Then whatever is there must not hear of it. @param {Aim} aim @param {Element} element @param {string[]} events */
function guard(aim, element, events) {
  aim.guard = new AbortController();
  const judge = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    aim.missed ??= !event.composedPath().includes(element);
    if (!aim.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const name of events) addEventListener(name, judge, { capture: true, signal: aim.guard.signal });
}

/** `[x, y]`, or `[]` if it must be scrolled to, or false if it is not ready in time. @param {number[] | null} offset @param {boolean} presses @param {number} frames */
async function takeAim(offset, presses, frames) {
  const /** @type {Aim | undefined} */ aim = Reflect.get(document, AIMED);
  const element = aim?.element.deref();
  if (!aim || !element || visualViewport?.scale !== 1) return [];
  let [place, stillFor] = [placeOf(element), 0];
  for (let frame = 0; frame < frames; frame += 1) {
    const { intersectionRatio } = await intersectionOf(element); // which comes after the next frame, whatever the app's clock does
    if (Reflect.get(document, AIMED) !== aim || !element.isConnected) break;
    [place, stillFor] = [placeOf(element), placeOf(element) === place ? stillFor + 1 : 0];
    if (stillFor < (isAnimated(element) ? 2 : 1)) continue; // an animation's first frame moves nothing
    if (intersectionRatio < 0.99) return [];
    const [x, y] = pointAt(element, offset);
    const hit = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x, y);
    if (!hit || !(holds(element, hit) || hit === aim.over) || (presses && !readEnabled(element))) continue;
    guard(aim, hit === aim.over ? hit : element, presses ? PRESSING : ['mousemove']);
    return [x, y];
  }
  return false;
}

/** Whether the pointer came down on something else. */
function endAim() {
  const /** @type {Aim | undefined} */ aim = Reflect.get(document, AIMED);
  Reflect.deleteProperty(document, AIMED);
  aim?.guard?.abort();
  return aim?.missed === true;
}

module.exports = { endAim, takeAim };
