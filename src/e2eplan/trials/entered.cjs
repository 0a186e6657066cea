// What `entered.py` asks of the field that a step has just used.
const { editorAt } = require('../steps/targets/editors.cjs');
const { readValue } = require('../steps/targets/read.cjs');

const STEPPED = 'input:is([type=range], [type=number], [type^=date], [type=time], [type=month], [type=week])';

/** Whether the browser gave it its value. @param {Element} field @param {{ typed: string | null, key: string | null, points: boolean }} input */
function holdsIt(field, { typed, key, points }) {
  if (field.matches('select, input:is([type=checkbox], [type=radio])')) return true;
  if (typed !== null) return String(readValue(field) ?? '').includes(typed);
  if (key === null) return points && field.matches(`${STEPPED}:hover`);
  if (/(^|\+)(Arrow\w+|Page\w+|Home|End)$/.test(key)) return field.matches(STEPPED);
  return /(^|\+)(Backspace|Delete)$|(Control|Meta)\+(Shift\+)?(Key)?[VXYZ]$/i.test(key) && field.matches(':read-write');
}

/** An element around the field counts if the probe names it as a field, or if it shows nothing else. @param {Element} element @param {[Element, boolean]} given */
function isIt(element, [field, isNamedAsOne]) {
  const frame = editorAt(field)?.frame ?? field;
  return frame.contains(element) || (element.contains(frame) && (isNamedAsOne || element.innerText?.trim() === frame.innerText?.trim()));
}

module.exports = { holdsIt, isIt };
