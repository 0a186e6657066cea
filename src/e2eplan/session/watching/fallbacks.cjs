// Whether an app shows an error screen or a sign of loading in the place of its content.
const { holds, upFrom } = require('../../apps/browser/dom.cjs');
const { CONTROL, shownText, textOf, whyUndrawn } = require('../../apps/browser/sight.cjs');

const PLACES = Symbol.for('e2e.places');
const FALLBACK = Symbol.for('e2e.fallback');
const MOST_ELEMENTS = 300;
const MOST_CONTROLS = 4;
const CRASHED = /something (has )?(went|gone) wrong|(unexpected|application) error|an error (has )?occurred|has crashed|^oops|\b(Type|Reference)Error\b|Cannot read propert|出错了/i;
const LOADING = /^(loading|please wait|加载中)[\p{L} ]{0,30}[.…]*$/iu;
const SPINNER = '[role=progressbar]:not([aria-valuenow]), progress:indeterminate, [aria-busy=true]';

/** @returns {Map<string, { node: WeakRef<Element>, children: WeakSet<Element> }[]>} */
const places = () => Reflect.get(document, PLACES) ?? (Reflect.set(document, PLACES, new Map()) && places());

/** @param {Element[]} elements @param {string} name */
function rememberPlace([element], name) {
  const around = upFrom(element).map((node) => ({ node: new WeakRef(node), children: new WeakSet(node.childElementCount < MOST_ELEMENTS ? node.children : []) }));
  places().set(name, around);
}

/** @param {Element} part */
function whatStandsIn(part) {
  const inner = part.getElementsByTagName('*');
  if (inner.length > MOST_ELEMENTS || whyUndrawn(part)) return '';
  const shown = [part, ...inner].filter((it) => !whyUndrawn(it));
  const controls = shown.filter((it) => it.matches(`${CONTROL}, button, a[href]`)).length;
  const first = textOf(part, false, '\n').trim().split('\n')[0].trim();
  if (CRASHED.test(first) && controls <= MOST_CONTROLS) return `the error "${first.slice(0, 100)}"`;
  const spins = (/** @type {Element} */ it) => it.matches(SPINNER) || it.getAnimations().some((its) => its.effect?.getTiming().iterations === Infinity);
  const text = shownText(part);
  return !controls && (text ? LOADING.test(text) : shown.some(spins)) ? 'a sign of loading' : '';
}

/** In the whole page, in all that is left around the element's place, or in what has replaced its holder. @param {string} name */
function whyFallenBack(name) {
  const around = places().get(name) ?? [];
  const level = around.findIndex(({ node }) => node.deref()?.isConnected && node.deref()?.checkVisibility());
  const left = level > 0 ? around[level].node.deref() : undefined;
  const fresh = left && level > 1 && left !== document.body ? [...left.children].slice(0, 20).filter((it) => !around[level].children.has(it)) : [];
  for (const part of [document.body, left, ...fresh]) {
    const what = part && whatStandsIn(part);
    if (!what) continue;
    Reflect.set(document, FALLBACK, new WeakRef(part));
    return `${part === document.body ? 'the page shows only' : 'what held it has given way to'} ${what}`;
  }
  return '';
}

/** @param {Element[]} elements */
const isInTheFallback = (elements) => elements.some((it) => holds(Reflect.get(document, FALLBACK).deref(), it));

module.exports = { isInTheFallback, rememberPlace, whyFallenBack };
