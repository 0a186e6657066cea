// For recording: notes what appears because the pointer came onto something, as a later click on it needs that hover.
const { below, holds, parentOf, upFrom } = require('../../../apps/browser/dom.cjs');
const { at } = require('./pointing.cjs');

const kept = /** @type {any} */ (globalThis)[Symbol.for('e2e.reveals')] ??= { causes: new WeakMap() };
const MOST = 10000; // elements
const OPENS_LATE = '[aria-haspopup], [aria-expanded], [role=menuitem]';

function shown() {
  const all = below(document);
  return all.length > MOST ? null : new Set(all.filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true })));
}
function compare() {
  const { under, before } = kept;
  const now = before && shown();
  if (!now) return;
  for (const element of now) {
    if (before.has(element) || !before.has(parentOf(element)) || holds(element, under)) continue;
    // What is not beside it, nor a popup, is more likely the late result of an earlier action.
    const isPopup = ['absolute', 'fixed'].includes(getComputedStyle(element).position) || element.querySelector('[role=menu]');
    if (isPopup || upFrom(element).slice(1, 3).some((outer) => holds(outer, under))) kept.causes.set(element, under);
  }
  for (const element of before) if (!now.has(element)) kept.causes.delete(element);
  kept.before = now;
}
const stop = () => { kept.before = null; };

/** Before each move. Says whether the point is in a frame, which must be told too. @param {number} x @param {number} y @param {string} attribute */
function moving(x, y, attribute) {
  const under = at(x, y, attribute);
  if (under && under !== kept.under) {
    compare();
    Object.assign(kept, { under, before: shown() });
    const { before } = kept;
    // Most things appear at once, and a submenu after a pause.
    const conclude = () => { if (kept.before === before && !under.closest(OPENS_LATE)) { compare(); stop(); } };
    addEventListener('pointermove', () => setTimeout(conclude, 120), { once: true, capture: true });
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, kept.stop ??= stop, true);
  }
  return Boolean(under?.matches('iframe, frame'));
}
function revealerOf(/** @type {Element} */ element) {
  compare();
  const node = upFrom(element).find((it) => kept.causes.has(it));
  const cause = node && kept.causes.get(node);
  if (node) kept.causes.delete(node); // once the pointer is there, it stays
  return cause?.isConnected && cause.checkVisibility() && !cause.matches('html, body') ? cause : null;
}

module.exports = { moving, revealerOf };
