// For recording: what an element and those around it could be named by. The runner then tries each name.
const { below, parentOf, squeeze } = require('../../../apps/browser/dom.cjs');
const { referencesOf } = require('../../../apps/browser/slots.cjs');
const { readInvisible, readText } = require('../../../steps/targets/read.cjs');
const { isField, isPassword } = require('./pointing.cjs');

/** @param {Element} element @param {string} attribute */
function cluesOf(element, attribute) {
  const LONGEST = 80;
  const short = (/** @type {string | null | undefined} */ text) => (text && squeeze(text).length <= LONGEST ? squeeze(text) : '');
  /** Counters, hashes, and the prefixes of libraries that make names up. @param {string} name */
  const isMadeUp = (name) => /\d{3}|^(css|sc|jss|jsx|svelte|emotion|ng|radix|headlessui|react-aria|mui|ember|rc)[-_]?\w*\d|^(css|sc|svelte|radix|ng)-|[:«»]|^_|___/.test(name)
    || name.split(/[-_]+/).some((part) => part.length > 4 && /\d[a-z]|[a-z][A-Z]{2}.*[a-z]|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]/.test(part))
    || /__(?=\w{5}$)\w*[A-Z\d]/.test(name);
  const isState = (/** @type {string} */ name) => /(^|[-_])(is|has|active|selected|focus(ed)?|hover(ed)?|open|checked|disabled|current|pressed|highlight(ed)?|dirty|touched|(in)?valid|empty|new)($|[-_])/i.test(name);
  const isLayout = (/** @type {string} */ name) => /^-?([mp][xytrbl]?|[wh]|min|max|gap|text|bg|border|flex|grid|col|items|justify|rounded|font|shadow|z|overflow|space|size|cursor|opacity|transition|d)-|^(flex|grid|block|inline|relative|absolute|fixed|hidden|border|rounded|truncate|clearfix|group)$/.test(name);
  const isWord = (/** @type {string} */ name) => /^[A-Za-z][\w-]*$/.test(name) && !isMadeUp(name);
  const idOf = (/** @type {Element} */ node) => node.getAttribute('id') ?? ''; // a form's `id` may be one of its fields

  function selectorsOf(/** @type {Element} */ node) {
    const tag = CSS.escape(node.localName);
    const attributes = [...node.attributes].filter(({ name, value }) => name !== attribute && isWord(value)
      && /^(name|for|type|data-(test|qa|cy|action|command|name|key|value|id|tab|tool|role).*)$/.test(name));
    const classes = [...node.classList].filter((name) => isWord(name) && !isState(name) && !isLayout(name)).slice(0, 4);
    return [
      ...attributes.filter(({ name }) => name !== 'type').map(({ name, value }) => `${tag}[${CSS.escape(name)}=${value}]`),
      ...classes.map((name) => `.${name}`),
      ...(classes.length > 1 ? [`${tag}.${classes.join('.')}`] : []),
      ...attributes.filter(({ name }) => name === 'type').map(({ value }) => `${tag}[type=${value}]`),
      tag,
    ];
  }
  /** The first words that it shows, other than those of the element itself, which its siblings have too. @param {Element} node */
  function wordsOf(node) {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    for (let count = 0; count < 50 && walker.nextNode(); count += 1) {
      const { data, parentElement: holder } = /** @type {Text & { parentElement: Element }} */ (walker.currentNode);
      const isOwn = node !== element && element.contains(holder);
      if (/[\p{L}\p{N}]/u.test(data) && short(data) && !isOwn && holder.checkVisibility() && !isField(holder)) return short(data);
    }
    return '';
  }
  const isOneOfSeveral = (/** @type {Element} */ node) => [node.previousElementSibling, node.nextElementSibling]
    .some((other) => other?.localName === node.localName && other.classList[0] === node.classList[0]);
  const /** @type {Record<string, string>} */ SCOPES = { dialog: 'dialog', nav: 'navigation', main: 'main', aside: 'complementary', form: 'form', fieldset: 'group', li: 'listitem', tr: 'row', article: 'article', section: 'region', table: 'table' };
  const roleOf = (/** @type {Element} */ node) => node.getAttribute('role') ?? SCOPES[node.localName] ?? '';
  const common = (/** @type {Element} */ node) => ({
    testid: node.getAttribute(attribute) ?? '',
    id: isWord(idOf(node)) && !/[-_]\d+$/.test(idOf(node)) ? idOf(node) : '',
    selectors: selectorsOf(node),
    words: wordsOf(node),
    role: roleOf(node),
    repeats: isOneOfSeveral(node) || ['listitem', 'row'].includes(roleOf(node)),
  });

  const labelledBy = (/** @type {Element} */ node) => referencesOf(node).map((it) => it.textContent).join(' ');
  const around = [];
  for (let node = parentOf(element); node && !node.matches('body, html') && around.length < 25; node = parentOf(node)) {
    const label = short(labelledBy(node) || node.ariaLabel || node.querySelector(':scope > legend')?.textContent);
    if (node.localName !== 'slot') around.push({ ...common(node), label });
  }
  const fields = [...document.querySelectorAll('input'), .../** @type {ParentNode} */ (element.getRootNode()).querySelectorAll('input')].filter(isPassword);
  return {
    ...common(element),
    around,
    label: short(labelledBy(element) || element.ariaLabel || element.labels?.[0]?.textContent),
    placeholder: element.getAttribute('placeholder') ?? '',
    tooltip: element.getAttribute('title') ?? '',
    text: isField(element) || element.localName === 'select' ? '' : short(readText(element)),
    is_small: element.querySelectorAll('*').length < 300,
    holds_password: fields.some((field) => field !== element && element.contains(field)),
    passwords: fields.map(({ value }) => value),
  };
}

/** The test id and the size of each, and whether it is visible. @param {Element[]} elements @param {string} attribute */
const testIdsOf = (elements, attribute) => elements.map((element) => {
  const { width, height } = element.getBoundingClientRect();
  return [element.getAttribute(attribute), Math.round(width), Math.round(height), !readInvisible(element)];
});

/** The sizes of the elements that are laid out, and still not visible. @param {Element} root */
function unseenSizesIn(root) {
  const boxes = [root, ...below(root)].filter((element) => element.checkVisibility() && readInvisible(element)).map((element) => element.getBoundingClientRect());
  return [...new Set(boxes.map(({ width, height }) => `${Math.round(width)} ${Math.round(height)}`))].map((size) => size.split(' ').map(Number));
}

module.exports = { cluesOf, testIdsOf, unseenSizesIn };
