// What lies over an element by design, and takes its click for it.
const { holds, parentOf, upFrom } = require('../../apps/browser/dom.cjs');
const { CONTROL, GRAPHIC, POPUP, TYPED_INTO, boxOf, isDrawn, layerOf, meet } = require('../../apps/browser/sight.cjs');

const OPERATED = `${CONTROL}, a[href], button, summary, label, [role=button], [role=link], [role=checkbox], [role=menuitem], [role=tab]`;
const CARD_LEVELS = 5;

const areaOf = (/** @type {import('../../apps/browser/sight.cjs').Box} */ { left, top, right, bottom }) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
const isPlaced = (/** @type {CSSStyleDeclaration} */ style) => style.position === 'absolute' && style.pointerEvents !== 'none';

/** The link that is stretched over a card. A control under it is dead, so only the card's plain content has one. @param {Element} element */
function stretchedLinkOver(element) {
  if (element.closest(OPERATED) || element.isContentEditable) return undefined;
  const isStretched = (/** @type {Element} */ link) => (isPlaced(getComputedStyle(link)) && !link.textContent.trim() && !isDrawn(link))
    || ['::before', '::after'].map((part) => getComputedStyle(link, part)).some((it) => it.content !== 'none' && isPlaced(it) && it.inset === '0px');
  for (const card of upFrom(element).slice(0, CARD_LEVELS).filter((it) => !it.matches('html, body') && layerOf(it).style.position !== 'static')) {
    const link = [...card.querySelectorAll('a[href], button')].slice(0, 20).find((it) => it instanceof HTMLElement && it.offsetParent === card && isStretched(it));
    if (link) return link;
  }
  return undefined;
}

/** Whether it is bare text that lies within the field while that is empty. @param {Element} cover @param {Element} field */
function isPlaceholderOf(cover, field) {
  const isEmpty = field.isContentEditable ? !field.textContent.trim() : field.matches(TYPED_INTO) && !field.value;
  const isBeside = upFrom(parentOf(field)).slice(0, 2).some((it) => !it.matches('html, body') && holds(it, cover));
  const isBare = !isDrawn(cover) && !cover.matches(`${OPERATED}, ${POPUP}`) && !cover.querySelector(`${OPERATED}, ${GRAPHIC}`);
  const liesWithin = areaOf(meet(boxOf(cover), boxOf(field))) >= 0.7 * areaOf(boxOf(cover));
  return Boolean(isEmpty && isBeside && isBare && liesWithin && cover.textContent.trim() && !holds(field, cover) && !holds(cover, field));
}

module.exports = { isPlaceholderOf, stretchedLinkOver };
