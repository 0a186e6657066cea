// What `entered.py` asks of the field that a step has just used.
const { editorAt } = require('../steps/targets/editors.cjs');
const { readValue } = require('../steps/targets/read.cjs');

/** @param {Element} field @param {string | null} typed */
const holdsIt = (field, typed) => field.matches('select, input:is([type=checkbox], [type=radio])')
  || (typed !== null && String(readValue(field) ?? '').includes(typed));

/** An element around the field counts if the probe names it as a field, or if it shows nothing else. @param {Element} element @param {[Element, boolean]} given */
function isIt(element, [field, isNamedAsOne]) {
  const frame = editorAt(field)?.frame ?? field;
  return frame.contains(element) || (element.contains(frame) && (isNamedAsOne || element.innerText?.trim() === frame.innerText?.trim()));
}

module.exports = { holdsIt, isIt };
