// How a person would open the chooser of a file input.
const { tagOf } = require('../../apps/browser/dom.cjs');
const { whyUndrawn } = require('../../apps/browser/sight.cjs');
const { mayTakeAClick } = require('../../apps/browser/wheel.cjs');

/** What to click. Nothing tells what opens a hidden input that has no label. @param {Element} element */
function openerOf(element) {
  return element.type === 'file' ? [element, ...element.labels ?? []].find((it) => !whyUndrawn(it)) : element;
}

/** The button next to a hidden input, if a click on it can do nothing. @param {Element} input */
function deadButtonBy(input) {
  const buttons = [input.previousElementSibling, input.nextElementSibling].filter((it) => !!it).filter((it) => it.matches('button, [role=button]') && !whyUndrawn(it));
  const worksByItself = (/** @type {Element} */ it) => it.matches('a, :disabled, form :is([type=submit], [type=reset], button:not([type])), [form], [popovertarget], [commandfor]');
  return buttons.length && !buttons.some((it) => worksByItself(it) || mayTakeAClick(it)) ? tagOf(buttons[0]).slice(0, 120) : '';
}

module.exports = { deadButtonBy, openerOf };
