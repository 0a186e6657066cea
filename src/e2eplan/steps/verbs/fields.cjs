// What `fill` and `type` ask of the element that they enter text into.
const { focusedIn, intersectionOf, upFrom } = require('../../apps/browser/dom.cjs');
const { TYPED_INTO } = require('../../apps/browser/sight.cjs');
const { editorAt, isInPart } = require('../targets/editors.cjs');
const { readEnabled, readValue } = require('../targets/read.cjs');

const WATCHED = Symbol.for('e2e.keys');
const WRITTEN_IN = Symbol.for('e2e.written'); // since the last click

/** @param {Element} element */
const keysOf = (element) => editorAt(element)?.keys ?? element.closest('label')?.control ?? element;
const takesThePointer = (/** @type {Element} */ it) => getComputedStyle(it).pointerEvents !== 'none';

/** `kind` is `drawn` for an editor with a hidden field, `editable`, `field`, or `other` for what is not typed into. @param {Element} element */
function describeField(element) {
  const [editor, keys] = [editorAt(element), keysOf(element)];
  const isField = keys.matches(TYPED_INTO) && !/date|time|month|week/.test(keys.type ?? '');
  const kind = editor && editor.keys !== editor.frame ? 'drawn' : (keys.isContentEditable && 'editable') || (isField ? 'field' : 'other');
  const hasFocus = (editor ? keys : element).matches(':focus-within') || keys.matches(':focus');
  const shown = editor?.frame ?? keys;
  const isClickable = kind === 'other' || [shown, ...keys.labels ?? []].some(takesThePointer);
  return {
    kind, hasFocus, isClickable, isEnabled: readEnabled(keys), isLocked: editor?.keys.getAttribute('contenteditable') === 'false',
    // The page's own selection would not reach all of its text.
    selectsByKeys: kind === 'drawn' || (!!editor && isInPart(keys)),
    isAtAClickedCaret: kind === 'drawn' && element.matches('textarea:focus') && shown.matches(':hover') && !Reflect.has(keys, WRITTEN_IN),
    mayBeClickedThrough: upFrom(shown).some((it) => !it.matches('html, body') && takesThePointer(it)), isOnAMac: navigator.platform.startsWith('Mac'),
  };
}

/** What can take the focus itself keeps it, unless it is an editor's outer part. @param {Element} element */
function focusOn(element) {
  const keys = keysOf(element);
  /** @type {HTMLElement} */ (element.matches('[tabindex]:not([tabindex="-1"])') ? element : keys).focus();
}

/** Gives it the focus, unless a click could not. @param {Element} element */
function enterField(element) {
  const [field, keys] = [describeField(element), /** @type {HTMLElement} */ (keysOf(element))];
  if (field.isEnabled && (field.hasFocus || field.isClickable)) keys.focus();
  if (field.kind === 'drawn') {
    Reflect.set(keys, WRITTEN_IN, true);
    addEventListener('pointerdown', () => Reflect.deleteProperty(keys, WRITTEN_IN), { capture: true, once: true });
  }
  return field;
}

/** Begins to note which keys the app prevents. @param {Element} element */
function watchKeys(element) {
  const keys = keysOf(element);
  const noted = { keys, watch: new AbortController(), events: /** @type {{ event: KeyboardEvent, before: unknown }[]} */ ([]) };
  addEventListener('keydown', (event) => noted.events.push({ event, before: readValue(keys) }), { capture: true, signal: noted.watch.signal });
  return Reflect.set(document, WATCHED, noted);
}

/** The keys since then that the app has prevented, and has done nothing with in the field. */
function swallowedKeys() {
  const { keys, watch, events } = Reflect.get(document, WATCHED);
  watch.abort();
  const after = (/** @type {number} */ at) => (at + 1 < events.length ? events[at + 1].before : readValue(keys));
  return events.flatMap((/** @type {any} */ { event, before }, /** @type {number} */ at) => (event.defaultPrevented && before === after(at) ? event.key : []));
}

/** Whether the app has put another element in the field's place, and left the focus nowhere. */
function hasDroppedTheFocus() {
  return Reflect.get(document, WATCHED)?.keys.isConnected === false && document.activeElement === document.body;
}

/** After the next frame, in which an editor draws it. @param {Element} element */
async function heldBy(element) {
  await intersectionOf(element);
  return readValue(keysOf(element)) ?? '';
}

/** Unlike `selectionStart`, this also serves fields for email addresses and numbers. @param {Element} element */
function caretToEnd(element) {
  if (keysOf(element).matches(':read-write')) getSelection()?.modify('move', 'forward', 'documentboundary');
  return true;
}

/** An editor learns of it by an event, which comes before the next frame. @param {Element} element */
async function selectAll(element) {
  getSelection()?.selectAllChildren(keysOf(element));
  return Boolean(await intersectionOf(element));
}

/** Tells when the composition that is about to begin has ended. */
function followComposition() {
  const field = focusedIn(document.activeElement ?? document.body);
  let isOver = false;
  (Reflect.get(field, 'editContext') ?? field).addEventListener('compositionend', () => { isOver = true; }, { once: true });
  return () => !isOver && field.matches(':focus');
}

module.exports = { caretToEnd, describeField, enterField, focusOn, followComposition, hasDroppedTheFocus, heldBy, selectAll, swallowedKeys, watchKeys };
