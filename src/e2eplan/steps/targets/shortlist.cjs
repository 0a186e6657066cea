// On a large page, XPaths of the elements that surely have this name, and of the parents of those that may; null if many.
// Working out an accessible name searches the whole page for labels, so doing it for each of 20,000 buttons takes minutes.
const { isElement, isText, squeeze } = require('../../apps/browser/dom.cjs');

/** @param {string} candidates @param {string} name */
function shortlist(candidates, name) {
  const bare = (/** @type {string} */ text) => squeeze(text).replaceAll(' ', '');
  const wanted = bare(name);
  const /** @type {Set<Element | null>} */ labelled = new Set([...document.querySelectorAll('label')].map((label) => label.control));
  const namedFromOutside = (/** @type {Element} */ element) => labelled.has(element) || element.hasAttribute('aria-labelledby');
  const isPlain = (/** @type {Element} */ element) => element.matches('a, b, button, div, em, i, li, p, span, strong, td, th, tr')
    && !element.matches('[aria-label], [aria-hidden], [aria-owns], [title]') && !namedFromOutside(element);
  /** Text that shows inside an element is part of its name, unless something else names it. @param {Element} element @returns {boolean} */
  const holdsOtherText = (element) => isPlain(element) && [...element.childNodes].some((node) => {
    if (isText(node)) return !wanted.includes(bare(node.data));
    return isElement(node) && !node.role && holdsOtherText(node) && node.checkVisibility({ visibilityProperty: true });
  });
  const isOnlyText = (/** @type {Element} */ element) => isPlain(element) && !element.role && element.checkVisibility({ visibilityProperty: true })
    && ['::before', '::after'].every((pseudo) => getComputedStyle(element, pseudo).content === 'none')
    && [...element.children].every(isOnlyText);
  function cannotBeIt(/** @type {Element} */ element) {
    if (namedFromOutside(element)) return false;
    if (element.ariaLabel?.trim()) return bare(element.ariaLabel) !== wanted;
    return holdsOtherText(element) || (isOnlyText(element) && bare(element.textContent) !== wanted);
  }
  /** For an element whose name is beyond doubt, an XPath test that it still has it. @param {Element} element */
  function nameTest(element) {
    if (namedFromOutside(element) || name.includes('"')) return null;
    if (element.ariaLabel === name) return `@aria-label="${name}"`;
    const oneLine = [...element.querySelectorAll('*')].every((inner) => getComputedStyle(inner).display === 'inline');
    return element.matches('a, button') && isOnlyText(element) && oneLine && element.textContent.trim() === name ? `normalize-space()="${name}"` : null;
  }
  /** @type {(element: Element) => string} */
  const pathOf = (element) => (element.parentElement
    ? `${pathOf(element.parentElement)}/*[${[...element.parentElement.children].indexOf(element) + 1}]` : '/*');

  if ([...document.querySelectorAll('*')].some((element) => element.shadowRoot)) return null; // XPath cannot enter one
  const left = [...document.querySelectorAll(candidates)].filter((element) => !cannotBeIt(element));
  if (left.length > 500 || left.includes(document.documentElement)) return null;
  const sure = left.filter(nameTest).map((element) => `${pathOf(element)}[${nameTest(element)}]`);
  const parents = new Set(left.filter((element) => !nameTest(element)).flatMap((element) => element.parentElement ?? []));
  return [sure, [...parents].map(pathOf)];
}

module.exports = { shortlist };
