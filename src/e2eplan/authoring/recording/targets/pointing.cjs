// For recording: which element a person means by a point or by the focus, and what input would do to it.
const { focusedIn, holdsPoint, parentOf, upFrom } = require('../../../apps/browser/dom.cjs');
const { readObstacle } = require('../../../steps/targets/controls.cjs');
const { readEnabled, readFocused, readInvisible, readText, readTick, readValue } = require('../../../steps/targets/read.cjs');
const { seenText } = require('../../../steps/targets/seen-text.cjs');

const kept = /** @type {any} */ (globalThis)[Symbol.for('e2e.pointing')] ??= { passwords: new WeakSet() };
const FRAMES = 'iframe, frame';
const ROLES = 'button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio combobox slider'.split(' ');
const CONTROLS = `button, a[href], input, select, textarea, option, summary, label, ${ROLES.map((role) => `[role=${role}]`)}`;
const NOT_TYPED = ['checkbox', 'radio', 'file', 'range', 'color', 'image', 'button', 'submit', 'reset'];
const isInput = (/** @type {Element} */ element) => element.matches('textarea, input') && !NOT_TYPED.includes(element.type ?? '');
const isField = (/** @type {Element} */ element) => isInput(element) || Boolean(element.isContentEditable);
const isDropdown = (/** @type {Element} */ element) => element.localName === 'select' && !element.multiple && Number(element.size) <= 1;
const areaOf = (/** @type {Element} */ element) => { const { width, height } = element.getBoundingClientRect(); return width * height; };
/** It stays one when the app offers to show it. @param {Element} element */
function isPassword(element) {
  const hints = () => [element.type, element.name, element.ariaLabel, element.labels?.[0]?.textContent];
  if (isInput(element) && (hints().some((hint) => /pass(word|phrase)\W*$/i.test(hint ?? ''))
    || (getComputedStyle(element).getPropertyValue('-webkit-text-security') || 'none') !== 'none')) kept.passwords.add(element);
  return kept.passwords.has(element);
}

/** @param {number} x @param {number} y */
function deepestAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element;) element = inner;
  return element;
}
/** @param {Element} element @param {number} x @param {number} y @param {string} attribute */
function meantAt(element, x, y, attribute) {
  // Text that is put straight into a slot belongs to its host, and so does the hit.
  const slot = [...element.shadowRoot?.querySelectorAll('slot') ?? []].find((it) => it.closest(CONTROLS) && it.assignedNodes().length);
  const control = slot?.closest(CONTROLS);
  return meant(control && holdsPoint(control.getBoundingClientRect(), x, y) ? control : element, attribute);
}
/** The control rather than its icon, and the editor rather than its line. @param {Element} hit @param {string} attribute */
function meant(hit, attribute) {
  if (hit.matches(FRAMES)) return hit;
  const chain = upFrom(hit);
  const control = chain.find((node) => node.matches(CONTROLS) || (node.isContentEditable && !parentOf(node)?.isContentEditable));
  if (control) return control;
  const drawing = chain.findLast((node) => node.localName === 'svg');
  let element = drawing && areaOf(drawing) < 64 * 64 ? drawing : hit;
  const wraps = (/** @type {Element} */ outer) => readText(outer) === readText(element) && !outer.matches('body, html') && !outer.querySelector(CONTROLS);
  const marked = upFrom(element).slice(0, 4).find((node) => node.hasAttribute(attribute));
  if (marked && (marked === element || (wraps(marked) && !hit.matches('canvas') && (readText(hit) || marked.childElementCount < 2)))) return marked;
  const isIcon = (/** @type {Element} */ node) => areaOf(node) < 64 * 64 && !readText(node);
  const titled = upFrom(element).slice(0, 4).find((node) => node.matches('[title], [aria-label]') && isIcon(node));
  if (titled) return titled;
  for (const outer of upFrom(element).slice(1)) {
    if (!isIcon(element) || element.matches('[id], [alt]') || outer.childElementCount !== 1 || !isIcon(outer)) break;
    element = outer;
  }
  const heading = upFrom(element).slice(0, 3).find((node) => node.matches('h1, h2, h3, h4, h5, h6'));
  return heading && wraps(heading) ? heading : element;
}
/** @param {number} x @param {number} y @param {string} attribute */
function at(x, y, attribute) {
  const hit = deepestAt(x, y);
  return hit && meantAt(hit, x, y, attribute);
}
/** Whether a step that aims at the element's middle would reach it, and nothing inside that acts by itself. @param {Element} element @param {string} attribute */
function middleServes(element, attribute) {
  const [box] = element.getClientRects();
  if (!box) return true;
  /** @param {number} from @param {number} to @param {number} most */
  const middle = (from, to, most) => (Math.max(from, 0) + Math.min(to, most)) / 2;
  const there = at(middle(box.left, box.right, innerWidth), middle(box.top, box.bottom, innerHeight), attribute);
  return there === element;
}
const shownText = () => document.body?.innerText;

/** The text on each side of the selection. Some kinds of input do not tell where that is. @param {Element} element */
function aroundCaret(element) {
  if (isInput(element)) {
    const { value, selectionStart: start, selectionEnd: end } = element;
    return start === null ? null : [value.slice(0, start), value.slice(end)];
  }
  const selection = element.getRootNode().getSelection?.() ?? getSelection();
  if (!selection?.rangeCount) return null;
  const [chosen, before, after] = [selection.getRangeAt(0), new Range(), new Range()];
  for (const range of [before, after]) range.selectNodeContents(element);
  before.setEnd(chosen.startContainer, chosen.startOffset);
  after.setStart(chosen.endContainer, chosen.endOffset);
  return [before, after].map((range) => plainText(String(range)));
}
const plainText = (/** @type {string} */ text) => text.replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '');
/** Editors and terminals take their keys through a field that nobody sees. @param {Element} element */
const isSeen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && upFrom(element).slice(0, 3)
  .every((node) => (node !== element && getComputedStyle(node).overflow === 'visible') || (Number(node.offsetWidth) > 12 && Number(node.offsetHeight) > 4));
const isOneLine = (/** @type {Element} */ element) => element.querySelectorAll('p, div, li').length < 2 && !element.querySelector(':not(p, div, span, br), br + *');
const hearsEachKey = (/** @type {Element} */ element) => Boolean(element.onkeyup || Object.entries(element).find(([key]) => key.startsWith('__reactProps'))?.[1]?.onKeyUp);

/** @param {Element} element @param {number} levels */
const above = (element, levels) => upFrom(element).filter((node) => node.localName !== 'slot')[levels];
const isControl = (/** @type {Element} */ element) => element.matches(CONTROLS);
const focused = () => focusedIn(document.activeElement ?? document.documentElement);
/** Where a frame's page begins within its element, and by how much the element is scaled. @param {HTMLElement} frame */
function inset(frame) {
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const { left, top, width } = frame.getBoundingClientRect();
  const scale = width / frame.offsetWidth || 1;
  return [left + (frame.clientLeft + parseFloat(paddingLeft)) * scale, top + (frame.clientTop + parseFloat(paddingTop)) * scale, scale];
}
/** @param {Element} element @param {number} x @param {number} y @param {string} attribute */
function pressed(element, x, y, attribute) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const isSurface = element.matches('canvas, webview, video, [role=slider], input[type=range]')
    || (element instanceof SVGElement && !element.matches('text, tspan') && width * height >= 64 * 64);
  // An editor that draws its own text shows only by the pointer that a click there sets a caret.
  const isDrawnText = !isField(element) && getComputedStyle(element).cursor === 'text';
  const holdsText = isDrawnText || (isField(element) && Boolean(element.value ?? element.textContent));
  const isBare = !isControl(element) && !isField(element) && (width * height > 200 * 200 || (Math.max(width, height) > 100 && !readText(element)));
  if (isField(element)) kept.textBeforeClick = shownText();
  else if (!readTick(element) && !isBare && !upFrom(kept.password).slice(1, 3).some((it) => it.contains(element) && it.clientHeight < 80)) kept.password = null;
  return {
    offset: [x - left - element.clientLeft, y - top - element.clientTop],
    needs_offset: isSurface || holdsText || isBare || !middleServes(element, attribute),
    is_drawn_text: isDrawnText,
    is_surface: isSurface || isBare,
    is_control: isControl(element) && !isField(element) && !isSurface,
    is_draggable: upFrom(element).some((node) => node.getAttribute('draggable') === 'true'),
    kind: isDropdown(element) ? 'dropdown' : element.localName === 'input' ? element.type : '',
    enabled: readEnabled(element),
    tick: readTick(element),
  };
}
const isPage = (/** @type {Element} */ element) => element.matches('html, body');
/** A switch is often drawn beside the field that has its state. @param {Element} element */
function switchOf(element) {
  const BOXES = '[type=checkbox], [role=switch], [role=checkbox]';
  const holder = upFrom(element).slice(0, 4).find((node) => node.querySelector(BOXES));
  const isAlone = holder && holder.clientHeight < 60 && holder.querySelectorAll(`${BOXES}, button, a, input, select`).length === 1;
  return !readTick(element) && isAlone ? holder.querySelector(BOXES) : null;
}
function claimed(/** @type {Element} */ element) {
  const hasValue = (isInput(element) || element.matches('select, input[type=range], input[type=color]')) && !isPassword(element);
  const obstacle = readObstacle(element);
  return {
    tick: readTick(element),
    enabled: !obstacle,
    visible: !readInvisible(element),
    focused: readFocused(element) && !element.matches('body'),
    value: hasValue ? readValue(element) : null,
    text: isPassword(element) ? '' : seenText(element),
    is_control: isControl(element) && !element.matches('label, a') && !['read-only', null].includes(obstacle),
  };
}
const tick = readTick;
const options = (/** @type {HTMLSelectElement} */ select) => [...select.options].map(({ label, value, index }) => ({ label, value, index }))
  .filter(({ index }) => !select.options[index].matches(':disabled, [hidden]'));
/** Before a key, and again after it. @param {Element} element @param {boolean} before */
function typing(element, before) {
  const prevented = Boolean(kept.key?.defaultPrevented);
  if (before) {
    kept.key = null;
    addEventListener('keydown', kept.hearKey ??= (/** @type {Event} */ event) => { kept.key = event; }, true);
  }
  const editable = isField(element) && !element.readOnly;
  const wasUnsent = kept.password === element; // nothing has been pressed since, but other fields and its own Show button
  if (isPassword(element)) kept.password = element;
  return {
    prevented,
    editable,
    is_dropdown: isDropdown(element),
    is_rich: Boolean(element.isContentEditable),
    is_lines: element.localName === 'textarea',
    is_password: isPassword(element),
    is_unsent: wasUnsent,
    can_fill: editable && isSeen(element) && !hearsEachKey(element) && (isInput(element) || isOneLine(element)),
    can_be_named: !readInvisible(element) && !isPage(element) && !Reflect.get(element, 'editContext') && (isSeen(element) || !isField(element)),
    value: editable ? (isInput(element) ? element.value : plainText(element.textContent)) : '',
    around: editable ? aroundCaret(element) : null,
    name: element.labels?.[0]?.textContent || element.ariaLabel || element.name || element.placeholder || '',
  };
}
const onlyFocused = (/** @type {Element} */ element) => !element.matches('[role=combobox], [aria-haspopup]') && kept.textBeforeClick === shownText();

module.exports = { above, at, claimed, deepestAt, focused, inset, isControl, isField, isPage, isPassword, meantAt, onlyFocused, options, pressed, switchOf, tick, typing };
