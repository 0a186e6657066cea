// For recording: notes what appears because the pointer came onto something, as a later click on it needs that hover.
const { below, holds, parentOf, upFrom } = require('../../../apps/browser/dom.cjs');
const { at } = require('./pointing.cjs');

const kept = /** @type {any} */ (globalThis)[Symbol.for('e2e.reveals')] ??= { causes: new WeakMap() };
const MOST = 10000; // elements
const TIPS = '[role=tooltip], [class*=tooltip i]';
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
    if (kept.isLate && !element.matches(TIPS) && !element.querySelector(TIPS)) continue;
    const tip = element.matches(TIPS) ? element : element.querySelector(TIPS);
    if (isPopup || tip || upFrom(element).slice(1, 3).some((outer) => holds(outer, under))) kept.causes.set(element, under);
    if (tip) kept.tip = tip;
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
    Object.assign(kept, { under, before: shown(), isLate: false });
    // Most things appear at once, and a submenu or a tooltip after a pause.
    const conclude = () => { if (kept.under === under && !under.closest(OPENS_LATE)) { compare(); kept.isLate = true; } };
    addEventListener('pointermove', () => setTimeout(conclude, 120), { once: true, capture: true });
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, kept.stop ??= stop, true);
  }
  return Boolean(under?.matches('iframe, frame'));
}
/** What the pointer had to be on for it to appear. @param {Element} element @param {boolean} [isRecorded] */
function revealerOf(element, isRecorded) {
  compare();
  const node = upFrom(element).find((it) => kept.causes.has(it));
  const cause = node && kept.causes.get(node);
  if (node && isRecorded) kept.causes.delete(node); // once the pointer is there, it stays
  return cause?.isConnected && cause.checkVisibility() && !cause.matches('html, body') ? cause : null;
}
/** The tooltip that it has brought up. @param {Element} element */
function tipOf(element) {
  compare();
  return kept.tip?.checkVisibility() && revealerOf(kept.tip) === element ? kept.tip.querySelector('[role=tooltip]') ?? kept.tip : null;
}

module.exports = { moving, revealerOf, tipOf };
