// A virtual list draws only the rows near its view, and leaves blank the room of the others.
const { below, childrenOf, holds, isText, parentOf, tagOf, upFrom } = require('../../apps/browser/dom.cjs');
const { CONTROL, GRAPHIC, boxOf, isPage, isRoomy, layerOf, whyUndrawn } = require('../../apps/browser/sight.cjs');
const { mayFollowScrolling, mayTakeTheWheel } = require('../../apps/browser/wheel.cjs');

const FEWEST_ROWS = 3;

const isLeaf = (/** @type {Element} */ it) => it.matches(`${GRAPHIC}, ${CONTROL}`) || childrenOf(it).some((child) => isText(child) && child.data.trim());
const kindOf = (/** @type {Element} */ it) => `${it.localName}.${it.classList[0] ?? ''}`;

/** What lies next to each blank stretch that is out of view, and higher than the view. @param {Element} scroller */
function edgesIn(scroller) {
  const { clientHeight: height, scrollHeight } = scroller;
  const view = isPage(scroller) ? 0 : boxOf(scroller).top;
  const { top: start, bottom: end } = layerOf(scroller).inner.flow;
  const drawn = below(scroller).filter(isLeaf).map((leaf) => ({ leaf, box: boxOf(leaf) }))
    .filter(({ box }) => isRoomy(box) && box.bottom > start && box.top < end).sort((a, b) => a.box.top - b.box.top);
  const /** @type {(Element | undefined)[]} */ edges = [];
  let [lowest, reached] = [drawn.at(0)?.leaf, start];
  for (const { leaf, box } of [...drawn, { leaf: undefined, box: { top: Math.min(end, start + scrollHeight), bottom: end } }]) {
    if (box.top - reached > height && reached > view + 0.75 * height) edges.push(lowest);
    if (box.top - reached > height && box.top < view + 0.25 * height) edges.push(leaf);
    if (box.bottom > reached) [lowest, reached] = [leaf, box.bottom];
  }
  return edges;
}

/** The outermost run of alike elements that it is in. @param {Element | undefined} edge @param {Element} scroller */
function rowsAround(edge, scroller) {
  const chain = upFrom(edge);
  const runs = chain.slice(0, chain.indexOf(scroller)).map((row) => [...parentOf(row)?.children ?? []].filter((it) => kindOf(it) === kindOf(row) && isRoomy(boxOf(it))));
  return runs.findLast((rows) => rows.filter((it) => it.textContent.trim()).length >= FEWEST_ROWS) ?? [];
}

/** Its rows simply follow each other, it keeps no empty ones, and nothing would draw more as it is scrolled. @param {Element[]} rows @param {Element} scroller */
function isOnlyPadded(rows, scroller) {
  const isInFlow = (/** @type {Element} */ it) => layerOf(it).style.position !== 'absolute' && layerOf(it).style.transform === 'none';
  const empty = [...parentOf(rows[0])?.children ?? []].filter((it) => !it.textContent.trim());
  const chain = upFrom(rows[0]);
  return chain.slice(0, chain.indexOf(scroller)).every(isInFlow) && empty.length < FEWEST_ROWS && !mayFollowScrolling(scroller) && !mayTakeTheWheel(scroller);
}

function virtualLists() {
  const overflows = (/** @type {Element} */ it) => it.clientHeight > 0 && it.scrollHeight > 2 * it.clientHeight;
  const scrolls = (/** @type {Element} */ it) => it === document.scrollingElement || (!isPage(it) && getComputedStyle(it).overflowY !== 'visible');
  return below(document).filter((it) => overflows(it) && scrolls(it))
    .flatMap((scroller) => edgesIn(scroller).map((edge) => rowsAround(edge, scroller))
      .filter((rows) => rows.some((it) => !whyUndrawn(it)) && !isOnlyPadded(rows, scroller)));
}
const hasVirtualList = () => virtualLists().length > 0;

/**
 * The list of whose rows the elements hold several, or are in several, or ''.
 * @param {Element[]} elements @param {boolean} notCode leaves out the lines of an editor
 */
function virtualListAt(elements, notCode) {
  const isTouched = (/** @type {Element} */ row) => elements.some((it) => holds(it, row) || holds(row, it));
  const isCode = (/** @type {Element} */ row) => getComputedStyle(row).fontFamily.includes('monospace');
  const list = virtualLists().find((rows) => rows.filter(isTouched).length > 1 && !(notCode && isCode(rows[0])));
  return list ? tagOf(parentOf(list[0]) ?? list[0]).replace(/ style="[^"]*"/, '').slice(0, 120) : '';
}

module.exports = { hasVirtualList, virtualListAt };
