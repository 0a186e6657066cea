// The text that a probe reads: without what a box cuts off.
const { rangeOf, squeeze, upFrom } = require('../../apps/browser/dom.cjs');
const { boxOf, layerOf, textOf, whyUndrawn } = require('../../apps/browser/sight.cjs');

const NAMES = 'h1, h2, h3, h4, h5, h6, a, button, [role=heading], [role=link], [role=button], [role=option], [role=tab], [role=treeitem], [title]';

/** Whether a clamp keeps a passage to some lines, and does not merely shorten a name. @param {Element} holder */
function isClampedPassage(holder) {
  for (let /** @type {Element | null} */ node = holder; node && layerOf(node).isShortened; node = node.parentElement) {
    if (Number(layerOf(node).style.webkitLineClamp) > 1) return !holder.closest(NAMES);
  }
  return false;
}

/** A long name, or a line that fades out, is known to go on. @param {Element} holder */
const isCutOnPurpose = (holder) => holder.closest(`${NAMES}, td, th, [role=gridcell]`) || upFrom(holder).some((it) => layerOf(it).style.maskImage !== 'none');

/** A piece of a line counts if its middle can be seen. @param {Text} text @param {Element} holder */
function linesOf(text, holder) {
  const { isShortened, inner: { flow } } = layerOf(holder);
  const range = rangeOf(text);
  const { left, top, right, bottom } = boxOf(range);
  const losesLines = (top < flow.top || bottom > flow.bottom) && (isShortened ? isClampedPassage(holder) : range.getClientRects().length > 1);
  const losesEnds = (left < flow.left - 1 || right > flow.right + 1) && !isShortened && !isCutOnPurpose(holder);
  if (!losesLines && !losesEnds) return text.data;
  let seen = '';
  for (const { 0: piece, index } of text.data.matchAll(/\S{1,8}\s*/gu)) {
    range.setStart(text, index);
    range.setEnd(text, index + piece.trimEnd().length);
    const line = range.getClientRects()[0] ?? flow;
    const [x, y] = [(line.left + line.right) / 2, (line.top + line.bottom) / 2];
    if (losesLines && y > flow.bottom) break;
    if (!(losesLines && y < flow.top) && !(losesEnds && (x < flow.left || x > flow.right))) seen += piece;
  }
  return /^\s/.test(text.data) ? ` ${seen}` : seen;
}

/** Of an element that is not visible, the text that it would show. @param {Element} element @param {Parameters<typeof textOf>[3]} [more] */
function seenText(element, more) {
  const isMasked = element instanceof HTMLInputElement && getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  return isMasked ? element.value.replace(/./gu, '•') : squeeze(textOf(element, Boolean(whyUndrawn(element)), ' ', more, linesOf));
}

/** A flex box or a grid may show its items in another order than the source has them. @param {Element[]} elements */
function inSeenOrder(elements) {
  const paths = elements.map((element, index) => ({ index, path: upFrom(element).filter((it) => it === element || getComputedStyle(it).display !== 'contents').reverse() }));
  return paths.sort((one, other) => {
    const fork = one.path.findIndex((node, depth) => node !== other.path[depth]);
    const holder = fork > 0 && other.path[fork] && getComputedStyle(one.path[fork - 1]);
    if (!holder || !/flex|grid/.test(holder.display)) return one.index - other.index;
    const [its, others] = [one, other].map(({ path }) => Number(getComputedStyle(path[fork]).order));
    return (its - others || one.index - other.index) * (holder.display.includes('flex') && holder.flexDirection.includes('reverse') ? -1 : 1);
  }).map(({ index }) => elements[index]);
}

module.exports = { inSeenOrder, seenText };
