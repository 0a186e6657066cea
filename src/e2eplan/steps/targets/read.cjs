// What the element probes read of each element. The function for a probe's `reading` is named after it.
const { outerOf, tagOf } = require('../../apps/browser/dom.cjs');
const { shownText, whyInvisible, withUnwritten } = require('../../apps/browser/sight.cjs');
const { contentOf, editorAt, isInPart, wordsOf } = require('./editors.cjs');
const { reachOf } = require('./reach.cjs');
const { inSeenOrder, seenText } = require('./seen-text.cjs');
const { whyLost, whyNotShowing } = require('./showing.cjs');

/** A web component passes its `disabled` on to a control of its own, which `:disabled` does not tell. @param {Element} element */
const isDisabledComponent = (element) => element.localName.includes('-')
  && (typeof element.disabled === 'boolean' ? element.disabled : element.matches('[disabled]:not([disabled=false])'));
/** As in Playwright, a part of a button, a check box or a label stands for that control. @param {Element} element */
function control(element) {
  if (element.matches('a, input, textarea, select, option, optgroup') || element.isContentEditable) return element;
  return element.closest('button, [role=button], [role=checkbox], [role=radio]') ?? element.closest('label')?.control ?? element;
}
/** @param {Element} element @returns {boolean} */
function isAriaDisabled(element) {
  const said = element.ariaDisabled?.toLowerCase();
  const outer = outerOf(element);
  return said === 'true' || (said !== 'false' && outer !== undefined && isAriaDisabled(outer));
}

/** Marks what was read of an editor that has only a part of its text in the page. @param {Element} element @param {unknown} fact */
const marked = (element, fact) => (fact !== null && isInPart(element) ? { part: fact } : fact);

const readCount = () => true;
const readInvisible = whyInvisible;
const readPresented = (/** @type {Element} */ element) => [whyInvisible(element), whyLost(element)];
const readLegible = (/** @type {Element} */ element) => [readWords(element), shownText(element) && whyLost(element, true)];
const readShowing = whyNotShowing;
const readReach = reachOf;
const readText = shownText;
const readWords = (/** @type {Element} */ element) => marked(element, wordsOf(element));
function readWhole(/** @type {Element} */ element) {
  const words = wordsOf(element);
  return [words, words === seenText(element) ? seenText(element, withUnwritten) : words];
}
const readEnabled = (/** @type {Element} */ element) => !control(element).matches(':disabled') && !isAriaDisabled(control(element)) && !isDisabledComponent(element);
function readTick(/** @type {Element} */ element) {
  const box = control(element);
  if (box.type === 'checkbox' && box.indeterminate) return 'mixed';
  if (box.type === 'checkbox' || box.type === 'radio') return box.checked ? 'on' : 'off';
  const checkable = box.ariaChecked !== null || /^(switch|(menuitem)?(checkbox|radio))$/.test(box.role ?? '');
  return checkable ? { true: 'on', mixed: 'mixed' }[box.ariaChecked?.toLowerCase() ?? ''] ?? 'off' : null;
}
const readChecked = (/** @type {Element} */ element) => readTick(element) && readTick(element) === 'on';
const readFocused = (/** @type {Element} */ element) => element.getRootNode().activeElement === element;
function readValue(/** @type {Element} */ element) {
  const editor = 'value' in element && element.localName.includes('-') ? undefined : editorAt(element);
  if (editor) return contentOf(editor).text;
  const field = 'value' in element ? element : control(element);
  if (field.localName === 'select' && field.multiple) return [...field.selectedOptions ?? []].map(({ value }) => value);
  if (field.isContentEditable) return field.innerText;
  return field.value === undefined || field.localName === 'li' ? null : String(field.value);
}
const readHeld = (/** @type {Element} */ element) => marked(editorAt(element)?.keys ?? element, readValue(element));
const readAttributes = (/** @type {Element} */ element) => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
function readStyle(/** @type {Element} */ element) {
  const style = getComputedStyle(element);
  const shorthands = ['margin', 'padding', 'border', 'border-radius', 'border-color', 'background', 'overflow', 'gap'];
  const own = [...element.computedStyleMap().keys()].filter((name) => name.startsWith('--'));
  return Object.fromEntries([...style, ...shorthands, ...own].map((name) => [name, style.getPropertyValue(name)]));
}
function readBox(/** @type {Element} */ element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.getClientRects().length ? { x, y, width, height } : null;
}
function readSketch(/** @type {Element} */ element) {
  const cut = (/** @type {string} */ text, /** @type {number} */ width) => (text.length > width ? `${text.slice(0, width)}…` : text);
  const why = whyInvisible(element);
  return `${cut(tagOf(element), 120)} ${cut(element.type === 'password' ? '' : readText(element), 60)}${why && ` (${why})`}`;
}

module.exports = {
  inSeenOrder, readAttributes, readBox, readChecked, readCount, readEnabled, readFocused, readHeld, readInvisible, readLegible, readPresented, readReach,
  readShowing, readSketch, readStyle, readText, readTick, readValue, readWhole, readWords,
};
