// What a page says, to tell whether it has said something new.
const { below, squeeze } = require('../../apps/browser/dom.cjs');
const { textOf } = require('../../apps/browser/sight.cjs');

/** @param {Element[]} elements */
const linesOf = (elements) => elements.flatMap((it) => textOf(it, false, '\n').split('\n')).map(squeeze).filter(Boolean);

/** All that a person can read in it, and what of that is in alerts. A tooltip comes only because the pointer rests. @param {Element} body */
function shownLines(body) {
  const all = below(body);
  const [alerts, tooltips] = ['[role=alert]:not([aria-busy=true])', '[role=tooltip]'].map((kind) => linesOf(all.filter((it) => it.matches(kind))));
  return [linesOf([body]).filter((line) => !tooltips.includes(line)), alerts];
}

module.exports = { shownLines };
