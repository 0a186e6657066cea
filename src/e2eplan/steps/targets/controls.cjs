// What the probes of a control's state read. A test id is often on a wrapper, which then stands for the control in it.
const { below, focusedIn, holds, upFrom } = require('../../apps/browser/dom.cjs');
const { POPUP, TYPED_INTO, whyInvisible } = require('../../apps/browser/sight.cjs');
const { readChecked, readEnabled, readFocused } = require('./read.cjs');

const FIELD = 'input:not([type=hidden]), select, textarea, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=slider]';
const BUTTON = 'button, [role=button]';
const HAS_ITS_OWN_STATE = `${FIELD}, ${BUTTON}, a, fieldset, option, optgroup, [aria-disabled], [role=link], [role=tab], [role=option], [role=treeitem], [role^=menuitem]`;
const CAN_BE_DISABLED = 'button, input, select, textarea, fieldset, option, optgroup';

const isControl = (/** @type {Element} */ it) => it.matches(`${FIELD}, ${BUTTON}`) || typeof it.disabled === 'boolean' && it.localName.includes('-');

/** Itself, or the controls that it wraps. A field counts before the buttons beside it, which only clear or open it. @param {Element} element */
function controlsAt(element) {
  if (element.matches(HAS_ITS_OWN_STATE) || isControl(element)) return [element];
  const all = below(element).filter((it) => isControl(it) && it.ariaHidden !== 'true');
  const seen = whyInvisible(element) ? all : all.filter((it) => !whyInvisible(it));
  const fields = seen.filter((it) => it.matches(FIELD));
  return fields.length === 1 ? fields : (seen.length && seen) || [element];
}

/** Libraries make the rest of the page inert while a dialog is open. @param {Element} element */
function isLeftInert(element) {
  const isInert = (/** @type {Element} */ it) => upFrom(it).some((node) => node.inert);
  const isOpenBeside = (/** @type {Element} */ it) => it.matches(`${POPUP}, [role=listbox]`) && !holds(it, element) && !isInert(it) && !whyInvisible(it);
  return isInert(element) && !below(document).some(isOpenBeside);
}

/** What keeps a person from using it. A read-only field that opens a list or a picker is in use. @param {Element} control */
function obstacleOf(control) {
  const { cursor } = getComputedStyle(control);
  const looksDisabled = !control.matches(CAN_BE_DISABLED) && (cursor === 'not-allowed' || control.matches('.disabled'));
  if (!readEnabled(control) || looksDisabled) return 'disabled';
  if (isLeftInert(control)) return 'inert';
  if (control.matches('[role=textbox]:is([contenteditable=false], [aria-readonly=true])')) return 'read-only';
  const opensAList = cursor === 'pointer' || control.closest('[role=combobox], [aria-haspopup]');
  return control.matches(TYPED_INTO) && control.matches('[readonly]:not([type=button], [type=submit])') && !opensAList ? 'read-only' : '';
}

/** Editors, terminals and canvases take their keys through a hidden field, which they lift out of the page's flow. @param {Element} element */
function whyFieldIsUnseen(element) {
  const isField = element.matches(TYPED_INTO) || element.isContentEditable;
  return isField && !/absolute|fixed/.test(getComputedStyle(element).position) ? whyInvisible(element) : '';
}
const whyFocusIsUnseen = () => whyFieldIsUnseen(focusedIn(document.activeElement ?? document.body));

/** Null if the controls in it differ. @param {Element} element */
function readObstacle(element) {
  const found = new Set(readEnabled(element) ? controlsAt(element).map(obstacleOf) : ['disabled']);
  return found.size === 1 ? [...found][0] : null;
}

/** @param {Element} element */
function readTicked(element) {
  const ticks = readChecked(element) === null ? controlsAt(element).map(readChecked).filter((it) => it !== null) : [readChecked(element)];
  return ticks.length === 1 ? ticks[0] : null;
}

/** Null if it has the focus where nobody sees it. @param {Element} element */
function readFocus(element) {
  const [only, second] = controlsAt(element);
  const focused = [element, ...second ? [] : [only]].find(readFocused);
  return focused && whyFieldIsUnseen(focused) ? null : Boolean(focused);
}

module.exports = { readFocus, readObstacle, readTicked, whyFocusIsUnseen };
