// What `fill` and `type` ask of the element that they enter text into.
const { focusedIn, intersectionOf, squeeze, upFrom } = require('../../apps/browser/dom.cjs');
const { TYPED_INTO, boxOf, meet, viewport } = require('../../apps/browser/sight.cjs');
const { PRESSING, guard, isAnimated, placeOf } = require('../targets/aim.cjs');
const { editorAt, isInPart } = require('../targets/editors.cjs');
const { readEnabled, readValue } = require('../targets/read.cjs');
const { pointsIn } = require('../targets/showing.cjs');

const WATCHED = Symbol.for('e2e.keys');
const WRITTEN_IN = Symbol.for('e2e.written'); // since the last click
const CLICKED = Symbol.for('e2e.clicked');
const ACTS_ON_A_CLICK = 'a, button, img, input, [role=button], [contenteditable=false]';
const BUTTONS = '[type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], [type=file]';
const MOVING_FRAMES = 30;

/** @param {Element} element */
const keysOf = (element) => editorAt(element)?.keys ?? element.closest('label')?.control ?? element;
const takesThePointer = (/** @type {Element} */ it) => getComputedStyle(it).pointerEvents !== 'none';

/** `kind` is `drawn` for an editor with a hidden field, `editable`, `field`, or `other` for what is not typed into. @param {Element} element */
function describeField(element) {
  const [editor, keys] = [editorAt(element), keysOf(element)];
  const isField = keys.matches(TYPED_INTO) && !/date|time|month|week/.test(keys.type ?? '');
  const kind = editor && editor.keys !== editor.frame ? 'drawn' : (keys.isContentEditable && 'editable') || (isField ? 'field' : 'other');
  const hasFocus = ((editor ? keys : element).matches(':focus-within') || keys.matches(':focus')) && keys.checkVisibility({ visibilityProperty: true });
  const shown = editor?.frame ?? keys;
  const wantsAClick = (kind !== 'other' || keys.matches('input, select')) && !keys.matches(BUTTONS);
  const isClickable = !wantsAClick || [shown, ...keys.labels ?? []].some(takesThePointer);
  return {
    kind, hasFocus, isClickable, isEnabled: readEnabled(keys), isLocked: editor?.keys.getAttribute('contenteditable') === 'false',
    isReadOnly: keys.matches('[readonly]'), wantsAClick,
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

/**
 * The list of a `<select>` and the picker of a date or a colour are the system's, and would take the input that follows.
 * So once the app has heard the press, this does the rest of what the browser would.
 * @param {HTMLElement} control @param {AbortSignal} signal
 */
function keepShut(control, signal) {
  const atTheEnd = (/** @type {Event} */ event) => {
    if (event.defaultPrevented || !(event.cancelBubble || event.currentTarget === window)) return;
    event.preventDefault();
    if (event.type === 'mousedown') control.focus();
  };
  for (const node of [...upFrom(control), document, window]) for (const name of ['mousedown', 'click']) node.addEventListener(name, atTheEnd, { signal });
}

/**
 * Where a click does nothing but enter it: `at` in its frame, and `offset` from the element's corner. It gives `{}` for
 * a field that has no such place, as when it is not drawn itself. @param {Element} element
 */
async function aimAtField(element) {
  const keys = /** @type {HTMLElement} */ (keysOf(element));
  const shown = editorAt(element)?.frame ?? keys;
  Reflect.get(shown, 'scrollIntoViewIfNeeded').call(shown);
  for (let [frame, place, stillFor] = [0, '', 0]; frame < MOVING_FRAMES && stillFor < 2 && isAnimated(shown); frame += 1) {
    await intersectionOf(shown);
    [place, stillFor] = [placeOf(shown), placeOf(shown) === place ? stillFor + 1 : 0];
  }
  const isItsOwn = (/** @type {Element} */ node) => node === shown || (node instanceof HTMLLabelElement && node.control === keys);
  for (const [x, y] of pointsIn(meet(boxOf(shown), viewport()))) {
    const path = upFrom(/** @type {Document} */ (shown.getRootNode()).elementFromPoint(x, y) ?? undefined);
    const taker = path.find((node) => isItsOwn(node) || node.matches(ACTS_ON_A_CLICK));
    if (!taker || !isItsOwn(taker)) continue;
    const /** @type {import('../targets/aim.cjs').Aim} */ aim = { element: new WeakRef(taker) };
    const { signal } = guard(aim, taker, PRESSING);
    if (describeField(element).kind === 'other' && taker === shown) keepShut(keys, signal);
    Reflect.set(document, CLICKED, aim);
    return { at: [x, y], offset: [x - boxOf(element).left, y - boxOf(element).top] };
  }
  return {};
}

/** Whether the click came down on something else. */
function endClick() {
  const /** @type {import('../targets/aim.cjs').Aim | undefined} */ aim = Reflect.get(document, CLICKED);
  aim?.guard?.abort();
  return aim?.missed === true;
}

/** @param {Element} element */
function enterField(element) {
  const [field, keys] = [describeField(element), /** @type {HTMLElement} */ (keysOf(element))];
  keys.focus();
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

/** What the app has done with a field in which something was just written. @param {Element} element */
function afterWriting(element) {
  const [keys, { focusNode, focusOffset }] = [keysOf(element), /** @type {Selection} */ (getSelection())];
  const before = new Range();
  before.selectNodeContents(keys);
  if (focusNode && keys.contains(focusNode)) before.setEnd(focusNode, focusOffset);
  return {
    held: readValue(keys) ?? '',
    isCaretAtTheStart: keys.isContentEditable ? !before.toString() : Reflect.get(keys, 'selectionEnd') === 0,
    hasFocus: keys.matches(':focus'),
    isReplaced: Reflect.get(document, WATCHED)?.keys.isConnected === false && document.activeElement === document.body,
  };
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
  const keys = keysOf(element);
  if (keys instanceof HTMLInputElement || keys instanceof HTMLTextAreaElement) {
    keys.select();
  } else {
    getSelection()?.selectAllChildren(keys);
    await intersectionOf(element);
  }
  return true;
}

/** The `places` of the options with those labels or values, or `why` a person could not choose them. @param {Element} element @param {string[]} wanted */
function choiceIn(element, wanted) {
  const list = keysOf(element);
  if (!(list instanceof HTMLSelectElement)) return {};
  if (wanted.length > 1 && !list.multiple) return { why: 'takes only one option' };
  const isOffered = (/** @type {HTMLOptionElement} */ it) => it.selected || upFrom(it).slice(0, upFrom(it).indexOf(list)).every((node) => getComputedStyle(node).display !== 'none');
  const fitting = wanted.map((words) => [...list.options].filter((it) => it.value === words || squeeze(it.label) === squeeze(words)));
  const hidden = wanted.find((_, at) => fitting[at].length && !fitting[at].some(isOffered));
  if (hidden !== undefined) return { why: `has the option "${hidden}", but that is hidden` };
  if (!wanted.length || fitting.some((options) => !options.length)) return {};
  const places = fitting.map((options) => options.filter(isOffered)[0].index);
  return { places, isMade: [...list.options].every((it) => it.selected === places.includes(it.index)) };
}

/** Tells when the composition that is about to begin has ended. */
function followComposition() {
  const field = focusedIn(document.activeElement ?? document.body);
  let isOver = false;
  (Reflect.get(field, 'editContext') ?? field).addEventListener('compositionend', () => { isOver = true; }, { once: true });
  return () => !isOver && field.matches(':focus');
}

module.exports = {
  afterWriting, aimAtField, caretToEnd, choiceIn, describeField, endClick, enterField, focusOn, followComposition, heldBy, selectAll,
  swallowedKeys, watchKeys,
};
