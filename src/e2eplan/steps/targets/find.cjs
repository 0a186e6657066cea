// Finds a target from inside the page: for recordings, and for reads by test id. Actions use Playwright's locators.
const { below, isElement, outerOf } = require('../../apps/browser/dom.cjs');
const { hasVisibility } = require('../../apps/browser/sight.cjs');
const { byShownText, fits, hasLabel, hasText, isSmallestWith, showsText } = require('../../apps/browser/slots.cjs');
const { isExposed, nameOf, roleOf } = require('./roles.cjs');

/** @typedef {{ in?: Target, nth?: number, [key: string]: any }} Target As `Target.for_page_script` gives it. */
/** @typedef {Element | Document} Root */

/** A selector's compound parts and combinators, for each of its alternatives. @param {string} selector */
function partsOf(selector) {
  const alternatives = [['']];
  let depth = 0;
  for (const token of selector.trim().match(/\\[\da-f]{1,6}\s?|\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s*[,>+~]\s*|\s+|./gi) ?? []) {
    depth += Number('(['.includes(token)) - Number(')]'.includes(token));
    const parts = alternatives[alternatives.length - 1];
    if (depth || !/^[\s,>+~]/.test(token)) parts[parts.length - 1] += token;
    else if (token.includes(',')) alternatives.push(['']);
    else parts.push(token.trim(), '');
  }
  return alternatives;
}

/** Playwright's combinators cross shadow roots, and stay within the root. @param {Element} element @param {string[]} parts @param {Root} root @returns {boolean} */
function matchesIn(element, parts, root) {
  const [compound, combinator] = parts.toReversed();
  if (!compound) return element === (isElement(root) ? root : root.documentElement); // it began with a combinator
  const [, own = compound, held] = /^(.*):has\(([^()+~]*)\)$/.exec(compound) ?? [];
  if (element === root || !element.matches(own || '*')) return false;
  if (held && !partsOf(held).some((its) => below(element).some((inner) => matchesIn(inner, its, element)))) return false;
  if (combinator === undefined) return true;
  const step = /[+~]/.test(combinator) ? (/** @type {Element} */ it) => it.previousElementSibling ?? undefined : outerOf;
  for (let other = step(element); other; other = other === root || /[+>]/.test(combinator) ? undefined : step(other)) {
    if (matchesIn(other, parts.slice(0, -2), root)) return true;
    if (!combinator && parts.at(-4) === '' && other.matches(parts[parts.length - 3])) break; // one further out would do no better
  }
  return false;
}

/** With each shadow root's elements where its host is. @param {Element[]} elements @param {Root} root */
function inTreeOrder(elements, root) {
  if (elements.length < 2) return elements;
  const places = new Map();
  (function visit(node) {
    places.set(node, places.size);
    for (const child of [...node.children, ...node.shadowRoot?.children ?? []]) visit(child);
  }(root));
  return elements.toSorted((one, other) => places.get(one) - places.get(other));
}

/** Null if what it is `in` does not exist. @param {Target} target @param {Root} scope @param {(target: Target, roots: Root[]) => Element[]} among @returns {Element[] | null} */
function search(target, scope, among) {
  const roots = target.in ? search(target.in, scope, among) : [scope];
  if (!roots?.length) return null;
  const found = [...new Set(among(target, roots))];
  return target.nth === undefined ? found : found.slice(target.nth, target.nth + 1 || undefined);
}

const common = (/** @type {Element[]} */ ordered, /** @type {Element[]} */ others) => ordered.filter(Set.prototype.has, new Set(others));

/** What its `parent` and its `any` give, if it has either. @param {Target} target @param {(other: Target) => Element[]} findOther */
function byOtherTargets({ parent, any }, findOther) {
  const parents = parent && findOther(parent).flatMap((child) => outerOf(child) ?? []);
  if (!any) return parents;
  const choices = any.length > 1 ? inTreeOrder(any.flatMap(findOther), document) : findOther(any[0]);
  return parents ? common(choices, parents) : choices;
}

/** For a target that has only test ids, as most do. It needs little of this file. @param {Target} target @param {string} attribute */
const findByTestIds = (target, attribute) => search(target, document, ({ testid, visible }, roots) => (
  roots.flatMap(below).filter((element) => element.getAttribute(attribute) === testid.equals && (visible === undefined || hasVisibility(element, visible)))));

/** @param {Target} target @param {string} attribute @param {Root} scope @returns {Element[] | null} */
const find = (target, attribute, scope = document) => search(target, scope, (wanted, roots) => {
  const attributeFits = (/** @type {string} */ name) => (/** @type {Element} */ element, /** @type {any} */ match) => {
    const value = element.getAttribute(name);
    return value !== null && fits(match, value, (literal) => value === literal);
  };
  const alternatives = partsOf(wanted.css ?? '');
  /** @type {Record<string, (element: Element, given: any, root: Root) => boolean>} */
  const tests = {
    testid: attributeFits(attribute),
    placeholder: attributeFits('placeholder'),
    tooltip: attributeFits('title'),
    css: (element, _selector, root) => alternatives.some((parts) => matchesIn(element, parts, root)),
    role: (element, role) => roleOf(element, wanted.roles) === role.toLowerCase() && (wanted.visible === false || isExposed(element)),
    name: (element, match) => fits(match, nameOf(element, wanted.roles, wanted.visible === false)),
    label: hasLabel,
    has_text: hasText,
    has_not_text: (element, match) => !hasText(element, match),
    text: (element, match) => (slotted.has(element) || isSmallestWith(element, match)) && showsText(element, match),
    checked: (element, selector) => element.matches(selector),
    visible: hasVisibility,
    has: (element, inner) => Boolean(find(inner, attribute, element)?.length),
    has_not: (element, inner) => !find(inner, attribute, element)?.length,
  };
  const keys = Object.keys(tests).filter((key) => wanted[key] !== undefined);
  // By `text` alone, Playwright also finds the element that it looks in.
  const finders = keys.filter((key) => !/^(has|visible)/.test(key));
  const byText = finders.join() === 'text';
  const slotted = new Set(wanted.text ? roots.flatMap((root) => byShownText(root, wanted.text, byText)) : []);
  const fitting = (/** @type {Element[]} */ all, /** @type {Root} */ root) => all.filter((element) => keys.every((key) => tests[key](element, wanted[key], root)));
  const derived = byOtherTargets(wanted, (other) => find(other, attribute, scope) ?? []);
  if (derived && !finders.length) return fitting(derived, scope);
  const found = roots.map((root) => fitting(byText && isElement(root) ? [root, ...below(root)] : below(root), root));
  // The last part of the locator decides the order, and Playwright sorts what it joins from alternatives.
  if (derived) return common(derived, [...found.flat(), ...fitting([...slotted], scope)]);
  if (wanted.checked || alternatives.length > 1) return found.flatMap((its, index) => inTreeOrder(its, roots[index]));
  const isJoined = (wanted.text || wanted.label) && !(wanted.placeholder || wanted.tooltip || wanted.css);
  return isJoined ? inTreeOrder([...found.flat(), ...fitting([...slotted], scope)], scope) : found.flat();
});

/** @param {Element[]} theirs @param {{ target: Target, attribute: string }} order */
function findsTheSame(theirs, { target, attribute }) {
  const ours = find(target, attribute) ?? [];
  return ours.length === theirs.length && ours.every((element) => theirs.includes(element));
}

module.exports = { find, findByTestIds, findsTheSame };
