// For recording: what a turn of the wheel has moved.
const { upFrom } = require('../../../apps/browser/dom.cjs');
const { deepestAt } = require('./pointing.cjs');

const kept = /** @type {any} */ (globalThis)[Symbol.for('e2e.scrolling')] ??= {};
const SMALLEST_VIEW = 40; // pixels; what is lower only cuts a line of text short
const FRAMES_TO_WAIT = 30;

const isWholePage = (/** @type {Element} */ node) => node.matches('html, body');
const placeOf = (/** @type {Element} */ node) => (node === document.body && !node.scrollTop && !node.scrollLeft ? [scrollX, scrollY] : [node.scrollLeft, node.scrollTop]);
/** It shows a part of something larger, or may. @param {Element} node */
function isView(node) {
  const { width, height } = node.getBoundingClientRect();
  const fits = height >= SMALLEST_VIEW && height <= innerHeight && width <= innerWidth;
  return node.matches('canvas, iframe, webview') || (getComputedStyle(node).overflow !== 'visible' && fits && !isWholePage(node));
}
/** Whether the wheel would reach it from its middle, and no view inside it. @param {Element} node */
function middleReaches(node) {
  const { left, top, right, bottom } = node.getBoundingClientRect();
  const there = deepestAt((Math.max(left, 0) + Math.min(right, innerWidth)) / 2, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2);
  return !node.matches('canvas') && upFrom(there ?? undefined).find((it) => it === node || isView(it)) === node;
}

/** @param {Element} _ @param {number} x @param {number} y */
function beforeTurn(_, x, y) {
  kept.observer?.disconnect();
  const nodes = upFrom(deepestAt(x, y) ?? document.body).filter((node) => node !== document.documentElement);
  kept.chain = nodes.map((node) => {
    const { left, top } = node.getBoundingClientRect();
    const offset = middleReaches(node) ? null : [x - left - node.clientLeft, y - top - node.clientTop];
    return { node, offset, place: placeOf(node), isView: isView(node) };
  });
  Object.assign(kept, { event: null, hasChanged: false, observer: new MutationObserver(() => { kept.hasChanged = true; }) });
  const view = kept.chain.find((/** @type {any} */ it) => it.isView)?.node ?? nodes[0];
  kept.observer.observe(view, { subtree: true, childList: true, attributes: true, characterData: true });
  addEventListener('wheel', (event) => { kept.event = event; }, { capture: true, passive: true, once: true });
}

/** `moved` is how far the browser itself has scrolled. Without it, the page's own code has taken the wheel, if anything has. */
async function afterTurn() {
  const /** @type {{ node: Element, offset: number[] | null, place: number[], isView: boolean }[]} */ chain = kept.chain;
  const places = () => String(chain.map(({ node }) => placeOf(node)));
  for (let frame = 0, still = 0; frame < FRAMES_TO_WAIT && still < 2; frame += 1) {
    const before = places();
    await new Promise((resolve) => { requestAnimationFrame(resolve); setTimeout(resolve, 50); });
    still = kept.event && before === places() ? still + 1 : 0;
  }
  kept.observer.disconnect();
  const isTaken = Boolean(kept.event?.defaultPrevented);
  const left = chain.filter(({ node }) => node.isConnected);
  const scrolled = isTaken ? undefined : left.find(({ node, place }) => String(placeOf(node)) !== String(place));
  const { node, offset, place } = scrolled ?? left.find((it) => it.isView) ?? left[0];
  kept.turned = node;
  const moved = scrolled ? placeOf(node).map((now, axis) => now - place[axis]) : null;
  return { offset, moved, is_idle: !(scrolled || isTaken || kept.hasChanged || node.matches('canvas, webview')) };
}
const turned = () => kept.turned;

module.exports = { afterTurn, beforeTurn, turned };
