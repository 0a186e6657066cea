// Finds text and labels as the page shows them. Playwright's own search knows neither layout nor a web component's slots.
const { below, isElement, isText, outerOf, squeeze, upFrom } = require('./dom.cjs');
const { TYPED_INTO, hasVisibility, shownText, standInFor, textOf, whyUndrawn } = require('./sight.cjs');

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

/** Whether all the letters come in that order, as they must if leaving out hidden text is to give them. @param {string} wanted @param {string} text */
function hasInOrder(wanted, text) {
  let at = 0;
  return [...squeeze(wanted).replaceAll(' ', '')].every((letter) => (at = text.indexOf(letter, at) + 1));
}
/** @type {(node: Node) => string} */
const spacedText = (node) => (isText(node) ? node.data : shownPartsOf(node).map(spacedText).join(' '));

/** Adds what has the text only as it is laid out: with its blocks set apart, and without its hidden parts. @param {Element | Document} root @param {Match} match @param {boolean} alone */
function byShownText(root, match, alone) {
  const found = bySlottedText(root, match, alone);
  /** Says whether it or a part of it has the text. Layout is slow to read, so the source rules out most. @param {Element} element @returns {boolean} */
  function visit(element) {
    if (isCode(element) || element.matches(TYPED_INTO)) return false;
    const source = textBy(shownPartsOf, element);
    if (match.matches === undefined && !hasInOrder(match.equals, source)) return false;
    const parts = shownPartsOf(element).filter(isElement);
    if (parts.filter(visit).length || fits(match, source) || fits(match, textBy(partsOf, element))) return true;
    const mayFit = parts.length && (match.matches === undefined || fits(match, squeeze(spacedText(element))));
    return Boolean(mayFit && (alone || element !== root) && fits(match, shownText(element)) && found.push(element));
  }
  visit(isElement(root) ? root : root.documentElement);
  return found;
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
/** In an element that is visible, only text that can be read counts. @param {Element} element @param {Match} match */
function hasText(element, match) {
  const has = (/** @type {string} */ text) => fits(match, text, (wanted) => squeeze(text).toLowerCase().includes(squeeze(wanted).toLowerCase()));
  const sources = readingsOf(element).map((parts) => textBy(parts, element));
  if (match.matches === undefined && !sources.some((text) => hasInOrder(match.equals.toLowerCase(), text.toLowerCase()))) return false;
  if (element.matches(`${TYPED_INTO}, select`) || whyUndrawn(element)) return sources.some(has);
  return has(shownText(element)) || has(textOf(element, false, ''));
}

/** For an element whose source has the text. If it is visible, the text must not depend on a part of it that is not. @param {Element} element @param {Match} match */
function showsText(element, match) {
  if (element.localName === 'textarea') return fits(match, element.value);
  if (!element.childElementCount || whyUndrawn(element)) return true;
  const [joined, letters] = [textOf(element, false, ''), (/** @type {string} */ text) => text.replace(/\s/g, '')];
  return letters(joined) === letters(textBy(shownPartsOf, element)) || fits(match, joined) || fits(match, shownText(element));
}

/** Without letter case, icons, and marks that stand apart. Those of "C++" or "-5" belong to the words. @param {string} text */
const bareWords = (text) => squeeze(text.toLowerCase().replace(/[\p{So}\p{Co}\p{Extended_Pictographic}\ufe0f\u200d]|(?<!\S)[\p{P}\p{S}]+(?!\S)|[:*…]\s*$/gu, ' '));

/** Whether the words are all that a line of its own says, beside the elements that it holds. A name or a label may have them in a part. @param {Element} element @param {string} words @param {string} by */
function readsAs(element, words, by) {
  const isItsOwn = (/** @type {Node} */ node) => isText(node) || node.matches?.('b, br, code, em, mark, strong, u');
  const ownLines = (/** @type {Element} */ it) => shownPartsOf(it).filter(isItsOwn).map((part) => (part.localName === 'br' ? '\0' : part.textContent)).join('').split('\0');
  const holders = by === 'label' ? [...referencesOf(element), ...element.labels ?? []] : [element, ...referencesOf(element)];
  const parts = by === 'text' ? [element] : holders.flatMap((it) => [it, ...shownBelow(it)]);
  const texts = [...parts.flatMap((it) => [...ownLines(it), it.textContent]), element.ariaLabel ?? ''];
  const wanted = bareWords(words);
  return wanted !== '' && texts.some((text) => bareWords(text) === wanted);
}

/** A selector engine for Playwright. @param {Element} root @param {string} body */
function queryAll(root, body) {
  const order = JSON.parse(decodeURIComponent(body));
  if (order.has_text) return hasText(root, order.has_text) ? [root] : [];
  if (order.shows_text) return showsText(root, order.shows_text) ? [root] : [];
  if (order.has_not_text) return hasText(root, order.has_not_text) ? [] : [root];
  if (order.reads_as) return readsAs(root, order.reads_as, order.by) ? [root] : [];
  if (order.parent) return upFrom(root, outerOf).slice(1, 2);
  if ('visible' in order) return hasVisibility(root, order.visible) ? [root] : [];
  if (order.stand_in) return [standInFor(root) ?? root];
  if (order.up !== undefined) return upFrom(root).slice(order.up, order.up + 1);
  if (order.label) return below(root).filter((element) => isInShadow(element) && hasLabel(element, order.label));
  return byShownText(root, order.text, order.alone);
}
const engine = { queryAll, query: (/** @type {[Element, string]} */ ...given) => queryAll(...given)[0] ?? null };

module.exports = { byShownText, engine, fits, hasLabel, hasText, isSmallestWith, referencesOf, showsText };
