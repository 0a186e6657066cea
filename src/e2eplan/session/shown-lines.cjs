// What a page says, to tell whether it has said something new.
const { below } = require('../apps/browser/dom.cjs');
const { textOf } = require('../apps/browser/sight.cjs');

/** All that a person can read in it, and what of that is in alerts. @param {Element} body */
function shownLines(body) {
  const alerts = below(body).filter((it) => it.matches('[role=alert]:not([aria-busy=true])'));
  return [[body], alerts].map((its) => its.map((it) => textOf(it, false, '\n')).join('\n'));
}

module.exports = { shownLines };
