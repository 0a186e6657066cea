// An editor is editable itself, or draws its lines and takes its keys through a field that nobody sees.
const { below, isElement, isText, outerOf, squeeze, upFrom } = require('../../apps/browser/dom.cjs');
const { TYPED_INTO, boxOf, isReadable, textOf, whyUndrawn } = require('../../apps/browser/sight.cjs');
const { seenText } = require('./seen-text.cjs');

/** `keys` takes the keys, and `frame` holds that and the lines. @typedef {{ keys: Element, frame: Element }} Editor */

const TAKERS = 'textarea:not([aria-hidden=true]), [role=textbox], [contenteditable]';
const LEVELS = 3; // from a hidden field up to its editor
const LONGEST_DRAWN = 10000; // characters of one line

const isLine = (/** @type {Element} */ it) => it.hasChildNodes() && !it.querySelector(':scope > div, :scope > pre') && it.clientWidth > 0 && it.clientHeight > 0;
/** Its text is where the pointer is a text cursor. The lines may be in the page in any order. @param {Element} frame */
function drawnLines(frame) {
  const lines = [...frame.querySelectorAll('div, pre')]
    .filter((it) => getComputedStyle(it).cursor === 'text' && isLine(it) && it.checkVisibility({ visibilityProperty: true }) && !it.querySelector(TAKERS));
  return lines.filter((it) => !lines.some((outer) => outer !== it && outer.contains(it))).sort((a, b) => boxOf(a).top - boxOf(b).top);
}

/** @param {Element} keys @returns {Editor | undefined} */
function editorWith(keys) {
  if (keys.hasAttribute('contenteditable')) {
    return (keys.isContentEditable || keys.role === 'textbox') && !outerOf(keys)?.closest('[contenteditable]') ? { keys, frame: keys } : undefined;
  }
  const isUnseen = Reflect.get(keys, 'editContext') || (keys.localName === 'textarea' && (Math.min(boxOf(keys).width, boxOf(keys).height) <= 2 || whyUndrawn(keys)));
  if (!isUnseen || !keys.checkVisibility({ visibilityProperty: true }) || getComputedStyle(keys).position === 'static') return undefined;
  const frame = upFrom(keys).slice(1, 1 + LEVELS).find((it) => !it.matches('html, body') && drawnLines(it).length);
  return frame && { keys, frame };
}

const editorsIn = (/** @type {Element} */ element) => (element.shadowRoot ? below(element).filter((it) => it.matches(TAKERS)) : [...element.querySelectorAll(TAKERS)])
  .flatMap((it) => editorWith(it) ?? []);

/** The editor whose text box it is, or the only one that it holds, or the one whose lines it holds. @param {Element} element */
function editorAt(element) {
  const own = element.matches(TAKERS) && editorWith(element);
  if (own || element.matches(TYPED_INTO) || element.isContentEditable) return own || undefined;
  const held = editorsIn(element);
  if (held.length) return held.length === 1 ? held[0] : undefined;
  if (!drawnLines(element).length) return undefined;
  return upFrom(element).slice(1, 9).flatMap(editorsIn).find(({ frame }) => frame.contains(element));
}

/** @param {Element} block @returns {Element[]} */
function paragraphsOf(block) {
  const parts = [...block.childNodes].filter((it) => isElement(it) || (isText(it) && it.data.trim()));
  const isBlock = (/** @type {Node} */ it) => isElement(it) && !/^(inline|ruby|table-cell)/.test(getComputedStyle(it).display) && it.localName !== 'br';
  return parts.length && parts.every(isBlock) ? parts.filter(isElement).filter((it) => it.hasChildNodes() && it.checkVisibility()).flatMap(paragraphsOf) : [block];
}

/** Without its placeholder. @param {Element} paragraph */
function writtenIn(paragraph) {
  const hints = [...paragraph.querySelectorAll('[contenteditable=false][aria-hidden=true]')];
  return hints.reduce((text, hint) => text.replace(hint.innerText ?? '', ''), paragraph.innerText ?? '').replace(/\n$/, '');
}

/** Empty room or an ellipsis, which cannot be edited, stands for text that is not drawn. @param {Element} it */
function standsForText(it) {
  const isRoom = !it.hasChildNodes() && it.matches('div, span') && (boxOf(it).height > 100 || (it.localName === 'span' && boxOf(it).width > 200));
  return isRoom || it.textContent === '…';
}

/** The number in the margin beside each line, or 0. @param {Element} frame @param {Element[]} lines */
function numbersOf(frame, lines) {
  const labels = [...frame.querySelectorAll('[aria-hidden=true] div')]
    .filter((it) => !it.childElementCount && /^\d+$/.test(it.textContent) && !lines.some((line) => line.contains(it)) && it.checkVisibility());
  const byTop = new Map(labels.map((it) => [Math.round(boxOf(it).top), Number(it.textContent)]));
  return lines.map((line) => byTop.get(Math.round(boxOf(line).top)) ?? 0);
}

/** Whether there is room for more lines beyond its view. @param {Element} frame @param {Element[]} lines */
function hasUndrawnRoom(frame, lines) {
  const [view, first, last] = [frame, lines[0], lines[lines.length - 1]].map(boxOf);
  const around = upFrom(lines[0]).slice(1, upFrom(lines[0]).indexOf(frame));
  const scroller = around.find((it) => /auto|scroll/.test(getComputedStyle(it).overflowY));
  const top = scroller ? view.top - scroller.scrollTop : boxOf(around[0] ?? frame).top;
  const bottom = scroller ? top + view.height + scroller.scrollHeight - scroller.clientHeight : boxOf(around[0] ?? frame).bottom;
  const line = Math.min(first.height, last.height);
  return (first.top - top >= line && first.top < view.top + line) || (bottom - last.bottom >= line && last.bottom > Math.min(view.bottom, innerHeight) - line);
}

/** @param {Editor} editor @returns {{ text: string, lines: Element[], isPart: boolean }} */
function contentOf({ keys, frame }) {
  if (keys === frame) {
    const lines = paragraphsOf(frame);
    return { lines, text: lines.map(writtenIn).join('\n'), isPart: [...frame.querySelectorAll('[contenteditable=false], :scope > div:empty')].some(standsForText) };
  }
  const lines = drawnLines(frame);
  const texts = lines.map((it) => it.textContent.replace(/\u00a0|·\u200c/g, ' ').replace(/\u200b/g, ''));
  const numbers = numbersOf(frame, lines);
  const given = numbers.filter(Boolean);
  // Among numbered lines, one with no number is the rest of a line that was wrapped.
  const text = texts.map((it, at) => (at && given.length && !numbers[at] ? it.trimStart() : `${at ? '\n' : ''}${it}`)).join('');
  const isFolded = given.some((it, at) => it !== given[0] + at);
  return { lines, text, isPart: isFolded || hasUndrawnRoom(frame, lines) || texts.some((it) => it.length >= LONGEST_DRAWN) };
}

/** Whether it shows nothing but those lines and their margin. @param {Element} element @param {Element[]} lines @returns {boolean} */
function showsOnly(element, lines) {
  if (lines.includes(element) || !element.checkVisibility() || (element.ariaHidden === 'true' && !/\p{L}/u.test(element.textContent))) return true;
  return [...element.childNodes].every((/** @type {Node} */ it) => (isElement(it) ? showsOnly(it, lines) : !isText(it) || !it.data.trim() || !isReadable(it, element)));
}

/** As `seenText`, but of an editor its lines, in their order and without their numbers. @param {Element} element */
function wordsOf(element) {
  const editor = element.matches(TAKERS) || element.querySelector(TAKERS) ? editorAt(element) : undefined;
  if (!editor || whyUndrawn(editor.frame)) return seenText(element);
  const { text, lines } = contentOf(editor);
  if (!showsOnly(element, lines) && element !== editor.keys) return seenText(element);
  if (editor.keys === editor.frame) return seenText(editor.frame);
  return lines.some((it) => textOf(it, false).trim()) ? squeeze(text) : '';
}

/** Whether it is or holds an editor that has only a part of its text in the page. @param {Element} element */
function isInPart(element) {
  const own = element.matches(TAKERS) && editorWith(element);
  return (own ? [own] : editorsIn(element)).some((it) => it.frame.checkVisibility() && contentOf(it).isPart);
}

module.exports = { contentOf, editorAt, editorWith, isInPart, wordsOf };
