// Finds a target from inside the page: for recordings, and for reads by test id. Actions use Playwright's locators.
const { below, isElement, isText, outerOf, squeeze, upFrom } = require('../../apps/browser/dom.cjs');
const { bySlottedText, fits, hasLabel, hasText, isInputButton, isSmallestWith, labelsOf, shownPartsOf } = require('../../apps/browser/slots.cjs');
const { isVisible } = require('./showing.cjs');

/** @typedef {{ in?: Target, nth?: number, [key: string]: any }} Target As `Target.for_page_script` gives it. */
/** @typedef {Element | Document} Root */

const named = ':is([aria-label], [aria-labelledby])';
const outermost = ':not(:is(article, aside, main, nav, section) *)';
const field = 'input:is(:not([type]), [type=text], [type=email], [type=url], [type=tel], [type=password])';
const listBox = 'select:is([multiple], [size]:not([size="0"], [size="1"]))';
const gridCell = ':is([role=grid], [role=treegrid]) td';
const /** @type {Record<string, string>} */ implied = {
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  textbox: `textarea, ${field}:not([list])`, searchbox: 'input[type=search]:not([list])',
  combobox: `select:not(${listBox}), :is(${field}, input[type=search])[list]`, listbox: listBox, option: 'option',
  checkbox: 'input[type=checkbox]', radio: 'input[type=radio]', slider: 'input[type=range]', spinbutton: 'input[type=number]',
  link: ':is(a, area)[href]', heading: 'h1, h2, h3, h4, h5, h6', paragraph: 'p', separator: 'hr', img: 'img:not([alt=""]), svg',
  status: 'output', progressbar: 'progress', list: 'ul, ol, menu', listitem: 'li', group: 'fieldset, details, optgroup',
  row: 'tr', rowgroup: 'thead, tbody, tfoot', cell: `td:not(${gridCell})`, gridcell: gridCell,
  columnheader: 'th:not([scope^=row])', rowheader: 'th[scope^=row]', term: 'dt, dfn', definition: 'dd',
  navigation: 'nav', complementary: 'aside', banner: `header${outermost}`, contentinfo: `footer${outermost}`,
  region: `section${named}`, form: `form${named}`, emphasis: 'em', insertion: 'ins', deletion: 'del',
};
/** The other roles that HTML implies, such as `dialog` and `table`, are named as their element is. @param {Element} element @param {string} role */
const hasRole = (element, role) => (element.role ? element.role.toLowerCase().split(' ')[0] === role
  : element.matches(implied[role] ?? role));
const exposed = (/** @type {Element} */ element) => (element.closest('select') ?? element).checkVisibility({ visibilityProperty: true })
  && upFrom(element, outerOf).every((outer) => outer.ariaHidden !== 'true');

/** @param {Node} node @returns {string} */
function spoken(node) {
  if (!isElement(node)) return isText(node) ? node.data : contentOf(node);
  const { display } = getComputedStyle(node);
  if (display === 'none' || node.ariaHidden === 'true') return '';
  const text = node.ariaLabel || node.alt || contentOf(node);
  return display === 'inline' && node.localName !== 'br' ? text : ` ${text} `;
}
const contentOf = (/** @type {Node} */ node) => (isInputButton(node) ? node.value : shownPartsOf(node).map(spoken).join(''));
const nameOf = (/** @type {Element} */ element) => [labelsOf(element, contentOf).join(' '), element.alt, contentOf(element), element.title, element.placeholder]
  .map((name) => squeeze(name ?? '')).find(Boolean) ?? '';

/** Null if what it is `in` does not exist. @param {Target} target @param {Root} scope @param {(target: Target, roots: Root[]) => Element[]} among @returns {Element[] | null} */
function search(target, scope, among) {
  const roots = target.in ? search(target.in, scope, among) : [scope];
  if (!roots?.length) return null;
  const found = [...new Set(among(target, roots))];
  return target.nth === undefined ? found : found.slice(target.nth, target.nth + 1 || undefined);
}

/** For a target that has only test ids, as most do. It needs little of this file. @param {Target} target @param {string} attribute */
const findByTestIds = (target, attribute) => search(target, document, ({ testid }, roots) => (
  roots.flatMap(below).filter((element) => element.getAttribute(attribute) === testid.equals)));

/** @param {Target} target @param {string} attribute @param {Root} scope @returns {Element[] | null} */
const find = (target, attribute, scope = document) => search(target, scope, (wanted, roots) => {
  const attributeFits = (/** @type {string} */ name) => (/** @type {Element} */ element, /** @type {any} */ match) => {
    const value = element.getAttribute(name);
    return value !== null && fits(match, value, (literal) => value === literal);
  };
  /** @type {Record<string, (element: Element, given: any) => boolean>} */
  const tests = {
    testid: attributeFits(attribute),
    placeholder: attributeFits('placeholder'),
    tooltip: attributeFits('title'),
    css: (element, selector) => element.matches(selector),
    role: (element, role) => hasRole(element, role.toLowerCase()) && (wanted.visible === false || exposed(element)),
    name: (element, match) => fits(match, nameOf(element)),
    label: hasLabel,
    has_text: hasText,
    text: (element, match) => slotted.has(element) || isSmallestWith(element, match),
    checked: (element, selector) => element.matches(selector),
    visible: (element, shows) => isVisible(element) === shows,
    has: (element, inner) => Boolean(find(inner, attribute, element)?.length),
  };
  const keys = Object.keys(tests).filter((key) => wanted[key] !== undefined);
  // By `text` alone, Playwright also finds the element that it looks in.
  const byText = keys.filter((key) => !['has', 'has_text', 'visible'].includes(key)).join() === 'text';
  const slotted = new Set(wanted.text ? roots.flatMap((root) => bySlottedText(root, wanted.text, byText)) : []);
  return [...roots.flatMap((root) => (byText && isElement(root) ? [root, ...below(root)] : below(root))), ...slotted]
    .filter((element) => keys.every((key) => tests[key](element, wanted[key])));
});

/** @param {Element[]} theirs @param {{ target: Target, attribute: string }} order */
function findsTheSame(theirs, { target, attribute }) {
  const ours = find(target, attribute) ?? [];
  return ours.length === theirs.length && ours.every((element) => theirs.includes(element));
}

module.exports = { find, findByTestIds, findsTheSame };
