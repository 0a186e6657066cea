// The text that a probe reads: without the options that are not chosen, and without the lines that a box cuts off.
const { rangeOf, squeeze } = require('../../apps/browser/dom.cjs');
const { boxOf, layerOf, textOf, whyUndrawn } = require('../../apps/browser/sight.cjs');

const NAMES = 'h1, h2, h3, h4, h5, h6, a, button, [role=heading], [role=link], [role=button], [role=option], [role=tab], [role=treeitem], [title]';

/** A closed list shows only its choice. @param {Element} node @param {string} text */
const withChoice = (node, text) => (node instanceof HTMLSelectElement && !node.multiple && node.size <= 1 && text.trim() ? ` ${node.selectedOptions[0]?.label ?? ''} ` : text);

/** Whether a clamp keeps a passage to some lines, and does not merely shorten a name. @param {Element} holder */
function isClampedPassage(holder) {
  for (let /** @type {Element | null} */ node = holder; node && layerOf(node).isShortened; node = node.parentElement) {
    if (Number(layerOf(node).style.webkitLineClamp) > 1) return !holder.closest(NAMES);
  }
  return false;
}

/** A line counts if its middle can be seen. @param {Text} text @param {Element} holder @param {boolean} heedsClamps */
function linesOf(text, holder, heedsClamps) {
  const { isShortened, inner: { flow } } = layerOf(holder);
  const range = rangeOf(text);
  const { top, bottom } = boxOf(range);
  if (top >= flow.top && bottom <= flow.bottom) return text.data;
  if (isShortened ? !(heedsClamps && isClampedPassage(holder)) : range.getClientRects().length < 2) return text.data;
  let seen = '';
  for (const { 0: piece, index } of text.data.matchAll(/\S{1,8}\s*/gu)) {
    range.setStart(text, index);
    range.setEnd(text, index + piece.trimEnd().length);
    const line = range.getClientRects()[0];
    const middle = line ? (line.top + line.bottom) / 2 : flow.top;
    if (middle > flow.bottom) break;
    if (middle >= flow.top) seen += piece;
  }
  return /^\s/.test(text.data) ? ` ${seen}` : seen;
}

/** Of an element that is not visible, the text that it would show. @param {Element} element @param {typeof withChoice} more */
function seenText(element, heedsClamps = false, more = withChoice) {
  return squeeze(textOf(element, Boolean(whyUndrawn(element)), ' ', more, (text, holder) => linesOf(text, holder, heedsClamps)));
}

module.exports = { seenText };
