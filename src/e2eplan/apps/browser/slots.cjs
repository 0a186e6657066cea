// Finds text and labels. Playwright's own search does not see what is put into a web component's slots.
const { below, isElement, isText, outerOf, squeeze, upFrom } = require('./dom.cjs');

/** @typedef {{ equals: string, matches?: undefined } | { matches: string, flags: string }} Match */
/** @typedef {(node: Node) => Node[]} Parts Which nodes make up a node's text. */

/** @param {Match} match @param {string} text @param {(wanted: string) => boolean} same */
const fits = (match, text, same = (wanted) => squeeze(text) === squeeze(wanted)) => (
  match.matches === undefined ? same(match.equals) : new RegExp(match.matches, match.flags).test(text));
const isCode = (/** @type {Node} */ node) => node.matches?.('head, head *, script, noscript, style');
const isInputButton = (/** @type {Node} */ node) => node.matches?.('input:is([type=button], [type=submit], [type=reset])');
const isInShadow = (/** @type {Element} */ element) => element.getRootNode() !== document;
const partsOf = (/** @type {Node} */ node) => [...node.childNodes, ...(node.shadowRoot ? [node.shadowRoot] : [])];
/** As the page shows them: each slot gives way to what is put into it. @type {Parts} */
const shownPartsOf = (node) => (node.assignedNodes ? [node] : [...(node.shadowRoot ?? node).childNodes])
  .flatMap((part) => part.assignedNodes?.({ flatten: true }) ?? [part]);
/** @type {(node: Node) => Element[]} */
const shownBelow = (node) => shownPartsOf(node).filter(isElement).flatMap((part) => [part, ...shownBelow(part)]);

/** @param {Parts} parts @param {Node} node @returns {string} */
function textBy(parts, node) {
  if (isText(node)) return node.data;
  if (isInputButton(node)) return node.value;
  return isCode(node) ? '' : parts(node).map((part) => textBy(parts, part)).join('');
}
/** @param {Element} element @param {Match} match @param {Parts} parts */
const isSmallestWith = (element, match, parts = partsOf) => !isCode(element) && fits(match, textBy(parts, element))
  && !parts(element).some((part) => 'children' in part && fits(match, textBy(parts, part)));

/**
 * What has the text only by way of a slot. If text is all that is asked for, a component that has it stands for its parts.
 * @param {Element | Document} root @param {Match} match @param {boolean} alone
 */
function bySlottedText(root, match, alone) {
  const own = alone && isElement(root) ? [root] : [];
  const inside = [...own, ...below(root)];
  if (!inside.some((element) => element.localName === 'slot')) return [];
  const found = new Set(alone ? inside.filter((element) => isSmallestWith(element, match)) : []);
  return [...own, ...shownBelow(root)].filter((element) => isSmallestWith(element, match, shownPartsOf))
    .filter((element) => !upFrom(element, outerOf).some((outer) => found.has(outer)));
}

/** What its `aria-labelledby` names. @param {Element} element */
const referencesOf = (element) => (element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [])
  .flatMap((id) => element.getRootNode().getElementById?.(id) ?? []);

/** @param {Element} element @param {(label: Element) => string} read */
function labelsOf(element, read) {
  const labels = referencesOf(element);
  if (!labels.length && element.ariaLabel?.trim()) return [element.ariaLabel];
  return (labels.length ? labels : [...element.labels ?? []]).map(read);
}
const readingsOf = (/** @type {Element} */ element) => (isInShadow(element) || element.localName.includes('-') ? [partsOf, shownPartsOf] : [partsOf]);
/** @param {Element} element @param {Match} match */
const hasLabel = (element, match) => readingsOf(element)
  .some((parts) => labelsOf(element, (label) => textBy(parts, label)).some((label) => fits(match, label)));
/** @param {Element} element @param {Match} match */
const hasText = (element, match) => readingsOf(element).map((parts) => textBy(parts, element))
  .some((text) => fits(match, text, (wanted) => squeeze(text).toLowerCase().includes(squeeze(wanted).toLowerCase())));

/** A selector engine for Playwright. @param {Element} root @param {string} body */
function queryAll(root, body) {
  const order = JSON.parse(decodeURIComponent(body));
  if (order.has_text) return hasText(root, order.has_text) ? [root] : [];
  if (order.label) return below(root).filter((element) => isInShadow(element) && hasLabel(element, order.label));
  return bySlottedText(root, order.text, order.alone);
}
const engine = { queryAll, query: (/** @type {[Element, string]} */ ...given) => queryAll(...given)[0] ?? null };

module.exports = { bySlottedText, engine, fits, hasLabel, hasText, isSmallestWith, referencesOf };
