// What the recorder asks of an element.
const { readInvisible } = require('../../../steps/targets/read.cjs');
const { seenText } = require('../../../steps/targets/seen-text.cjs');

const PASSING = '[role=status], [role=alert], [aria-live], [class*=toast i], [class*=snackbar i]';

/** @param {Element} element */
const isFadingOut = (element) => document.getAnimations().some((/** @type {any} */ it) => (
  it.transitionProperty === 'opacity' && it.effect.target.contains(element) && Number(it.effect.getKeyframes().at(-1).opacity) === 0));

/** How it reads to our own probes. @param {Element} element */
const factsOf = (element) => ({
  visible: !readInvisible(element) && !isFadingOut(element),
  text: seenText(element),
  content: element.textContent,
  is_passing: Boolean(element.closest(PASSING)),
});

/** Where a click at its middle lands, if not on an element that a person sees there. @param {Element} element */
function hitOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = document.elementFromPoint(x + width / 2, y + height / 2);
  let [outer, levels] = [element, 0];
  while (hit && outer.parentElement && (!outer.contains(hit) || readInvisible(outer))) [outer, levels] = [outer.parentElement, levels + 1];
  const box = outer.getBoundingClientRect();
  return levels ? [levels, x + width / 2 - box.x, y + height / 2 - box.y] : null;
}

module.exports = { factsOf, hitOf };
