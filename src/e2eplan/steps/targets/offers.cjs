// What each element of a page could be called, for a target that has found none of them.
const { below, isText, squeeze } = require('../../apps/browser/dom.cjs');
const { nameOf, roleOf } = require('./roles.cjs');

const MOST = 1500;
const LONGEST = 80;
const NAMED = 'a, button, input, select, textarea, summary, img, h1, h2, h3, h4, h5, h6, dialog, [role], [aria-label], [title]';

/** Controls come first, as a large page is cut short. @param {Element} root @param {{ attribute: string, roles: string[], withClasses: boolean }} given */
function namesIn(root, { attribute, roles, withClasses }) {
  const short = (/** @type {string | null | undefined} */ text) => (text && text.length < 4 * LONGEST && squeeze(text).length <= LONGEST ? squeeze(text) : '');
  const hasOwnText = (/** @type {Element} */ element) => [...element.childNodes].some((it) => isText(it) && it.data.trim());
  const all = below(root).slice(0, 20 * MOST);
  const named = [...all.filter((it) => it.matches(NAMED) || it.hasAttribute(attribute)).slice(0, MOST), ...all.filter((it) => it.id || hasOwnText(it)).slice(0, MOST)];
  const classes = new Set(all.flatMap((it) => [...it.classList]));
  const ofElements = [...new Set(named)].filter((it) => it.checkVisibility()).map((element) => ({
    testid: element.getAttribute(attribute) ?? '',
    role: element.matches(NAMED) ? roleOf(element, roles) : '',
    name: element.matches(NAMED) && element.childElementCount < 10 ? short(nameOf(element, roles, false)) : '',
    label: short(element.ariaLabel || element.labels?.[0]?.textContent),
    placeholder: short(element.getAttribute('placeholder')),
    tooltip: short(element.getAttribute('title')),
    text: hasOwnText(element) && !element.matches('textarea, label') ? short(element.textContent) : '',
    css: element.getAttribute('id') ? `#${CSS.escape(element.getAttribute('id') ?? '')}` : '',
  }));
  return [...ofElements, ...[...classes].slice(0, withClasses ? MOST : 0).map((name) => ({ css: `.${CSS.escape(name)}` }))];
}

module.exports = { namesIn };
