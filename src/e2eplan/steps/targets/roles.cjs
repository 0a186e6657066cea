// An element's ARIA role and accessible name, as Playwright works them out.
const { childrenOf, isElement, isText, outerOf, rangeOf, squeeze, upFrom } = require('../../apps/browser/dom.cjs');
const { referencesOf } = require('../../apps/browser/slots.cjs');

/** @typedef {string[]} Roles All that there are. */

const NAMED_AS_THEIR_TAG = /^(article|blockquote|button|caption|code|dialog|figure|main|mark|math|meter|option|search|strong|table|time)$/;
const /** @type {Record<string, string>} */ BY_TAG = {
  aside: 'complementary', datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dfn: 'term', dt: 'term', em: 'emphasis',
  fieldset: 'group', hr: 'separator', html: 'document', ins: 'insertion', li: 'listitem', menu: 'list', nav: 'navigation', ol: 'list',
  optgroup: 'group', output: 'status', p: 'paragraph', progress: 'progressbar', sub: 'subscript', sup: 'superscript', svg: 'img',
  tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', tr: 'row', ul: 'list',
};
const /** @type {Record<string, string>} */ BY_INPUT_TYPE = {
  button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton', radio: 'radio',
  range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
};
const LANDMARKS = ':is(article, aside, main, nav, section):not([role]), [role=article], [role=complementary], [role=main], [role=navigation], [role=region]';
const LABELLED = '[aria-label], [aria-labelledby]';
const DESCRIBED = '[aria-controls], [aria-current], [aria-describedby], [aria-hidden], [aria-live], [aria-owns]';
const FOCUSABLE = ':is(button, details, select, textarea, a[href], input:not([hidden]), [tabindex]):not(:disabled)';
const NO_ROLE = /^(none|presentation)$/;
const NAMELESS = /^(caption|code|definition|deletion|emphasis|generic|insertion|mark|paragraph|presentation|strong|subscript|superscript|term|time)$/;
const NAMED_BY_CONTENT = /^(button|(grid)?cell|checkbox|(column|row)header|heading|link|menuitem\w*|option|radio|row|switch|tab|tooltip|treeitem)$/;
const PASSES_CONTENT_ON = /^(|contentinfo|list|listitem|none|region|rowgroup|table)$/; // as do the nameless

/** Across shadow roots. @param {Element} element @param {string} selector @returns {boolean} */
function isWithin(element, selector) {
  const root = element.getRootNode();
  return Boolean(element.closest(selector)) || (root instanceof ShadowRoot && isWithin(root.host, selector));
}

/** @param {Element} element */
function impliedRoleOf(element) {
  const { localName: tag, type = '' } = element;
  const besideData = () => [element.previousElementSibling, element.nextElementSibling].some((it) => it?.localName === 'td' && (it.children.length || it.textContent.trim()));
  switch (tag) {
    case 'a': case 'area': return element.hasAttribute('href') ? 'link' : '';
    case 'form': case 'section': return element.matches(LABELLED) ? { form: 'form', section: 'region' }[tag] : '';
    case 'header': case 'footer': return isWithin(element, LANDMARKS) ? '' : { header: 'banner', footer: 'contentinfo' }[tag];
    case 'img': return element.matches(`[alt=""]:not([title]:not([title=""]), [tabindex], ${LABELLED}, ${DESCRIBED})`) ? 'presentation' : 'img';
    case 'input': return element.list && /^(email|search|tel|text|url)$/.test(type) ? 'combobox' : BY_INPUT_TYPE[type] ?? 'textbox';
    case 'select': return element.multiple || Number(element.size) > 1 ? 'listbox' : 'combobox';
    case 'td': return element.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'th': return element.matches('[scope^=row]') || (!element.matches('[scope^=col]') && besideData()) ? 'rowheader' : 'columnheader';
    default: return /^h[1-6]$/.test(tag) ? 'heading' : BY_TAG[tag] ?? NAMED_AS_THEIR_TAG.exec(tag)?.[0] ?? '';
  }
}

/** The parts of a list or a table lose their roles with it. @param {Element} element @param {Roles} roles @returns {string} */
function roleOf(element, roles) {
  const said = element.role?.toLowerCase().split(' ').find((it) => roles.includes(it)) ?? '';
  if (said && !NO_ROLE.test(said)) return said;
  const implied = impliedRoleOf(element);
  if (said && !element.matches(`${FOCUSABLE}, ${DESCRIBED}${NAMELESS.test(implied) ? '' : `, ${LABELLED}`}`)) return said;
  const whole = element.matches(':is(ul, ol) > li, dl > :is(dd, dt), thead, tbody, tfoot, tr, td, th') && element.parentElement;
  return (whole && NO_ROLE.exec(roleOf(whole, roles))?.[0]) || implied;
}

/** Whether a screen reader would tell of it. @param {Element} element @returns {boolean} */
function isExposed(element) {
  const { display, visibility } = getComputedStyle(element);
  if (display === 'contents' && element.localName !== 'slot') return [...element.childNodes].some((it) => (isElement(it) ? isExposed(it) : isText(it) && rangeOf(it).getBoundingClientRect().width > 0));
  const isDrawn = (/** @type {Element} */ it) => getComputedStyle(it).display !== 'none' && !(it.parentElement?.shadowRoot && !it.assignedSlot);
  const shows = element.matches('slot, select option') ? upFrom(element, outerOf).every(isDrawn) : visibility === 'visible' && element.checkVisibility();
  return shows && !isWithin(element, '[aria-hidden=true i]');
}

/** The text of `::before` or `::after`, or the alternative that follows its slash. @param {Element} element @param {string} part */
function addedText(element, part) {
  const { content, display, visibility } = getComputedStyle(element, part);
  const /** @type {string[]} */ words = content.match(/"(?:\\.|[^"\\])*"|\S+/g) ?? [];
  const strings = words.slice(words.indexOf('/') + 1);
  if (display === 'none' || visibility === 'hidden' || !strings.length || !strings.every((it) => it.startsWith('"'))) return '';
  const text = strings.map((it) => it.slice(1, -1)).join('').replace(/\\(?:([\da-f]+) ?|(.))/g, (_, code, itself) => itself ?? String.fromCodePoint(parseInt(code, 16)));
  return display === 'inline' ? text : ` ${text} `;
}

/** @param {Element} named @param {Roles} roles @param {boolean} withHidden */
function nameOf(named, roles, withHidden) {
  const used = new Set();
  const first = (/** @type {(string | null | undefined)[]} */ ...texts) => texts.find((text) => text?.trim()) ?? '';

  /** @param {Element} element @param {'itself' | 'content' | 'label' | 'reference'} as @param {boolean} hiddenToo @returns {string} */
  function spoken(element, as, hiddenToo) {
    if (used.has(element)) return '';
    if (!(hiddenToo || isExposed(element)) || (!withHidden && element.matches('script, style, noscript, template'))) { used.add(element); return ''; }
    /** @type {(labels: Iterable<Element>, how: typeof as) => string} */
    const all = (labels, how) => [...labels].map((it) => spoken(it, how, withHidden || !isExposed(it))).filter(Boolean).join(' ');
    const referred = as === 'reference' ? '' : all(referencesOf(element), 'reference');
    if (referred) return referred;
    used.add(element);
    const [role, title, inner] = [roleOf(element, roles), element.getAttribute('title'), as === 'itself' ? 'content' : as];
    // A field within a name stands for its value.
    const chosen = element.selectedOptions?.length ? [...element.selectedOptions] : [...element.options ?? []].slice(0, 1);
    if (as !== 'itself' && element.localName === 'select' && /^(combo|list)box$/.test(role)) return chosen.map((it) => spoken(it, inner, hiddenToo)).join(' ');
    if (as !== 'itself' && /^(text|search|combo)box$/.test(role)) return element.value ?? element.textContent;
    if (as !== 'itself' && /^(progressbar|scrollbar|slider|spinbutton|meter)$/.test(role)) return element.ariaValueText ?? element.ariaValueNow ?? element.getAttribute('value') ?? '';
    if (element.ariaLabel?.trim()) return element.ariaLabel;
    if (!NO_ROLE.test(role)) {
      const byDefault = { submit: 'Submit', reset: 'Reset', file: 'Choose File' }[element.type ?? ''];
      if (element.matches('input:is([type=button], [type=submit], [type=reset])')) return first(element.value, byDefault, title);
      if (element.labels?.length) return all(element.labels, 'label');
      if (element.matches('input[type=image]')) return first(element.alt, title, 'Submit');
      if (element.matches('input, textarea, select, meter, progress, output')) return byDefault ?? first(title, element.placeholder);
      if (element.matches('img, area')) return first(element.alt, title);
      if (element.matches('option, optgroup') && element.getAttribute('label')?.trim()) return first(element.getAttribute('label'));
      const caption = [...element.children].find((it) => it.matches('fieldset > legend, figure > figcaption, table > caption, svg title'));
      if (caption) return all([caption], 'label');
      if (element.matches('fieldset, figure')) return first(title);
    }
    const byContent = as === 'label' || as === 'reference' || NAMED_BY_CONTENT.test(role) || element.localName === 'summary'
      || (as === 'content' && (PASSES_CONTENT_ON.test(role) || NAMELESS.test(role)));
    const parts = !byContent ? [] : childrenOf(element).map((child) => {
      if (!isElement(child)) return isText(child) && (hiddenToo || !element.matches('details:not([open])')) ? child.data : '';
      const text = spoken(child, inner, hiddenToo);
      return getComputedStyle(child).display === 'inline' && child.localName !== 'br' ? text : ` ${text} `;
    });
    const content = byContent ? addedText(element, '::before') + parts.join('') + addedText(element, '::after') : '';
    return (as === 'itself' ? content.trim() : content) || (NO_ROLE.test(role) ? '' : first(title));
  }
  return NAMELESS.test(roleOf(named, roles)) ? '' : squeeze(spoken(named, 'itself', withHidden));
}

module.exports = { isExposed, nameOf, roleOf };
