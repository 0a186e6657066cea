// Runs in a world of its own while a picture is taken. Returns a function that ends it, and tells what was drawn meanwhile
// that a look before and after could miss: each text that changed or moved, with where it was, and how far things drifted.
// Places are fractions of the viewport.
const { allRoots, below, isElement } = require('../dom.cjs');

function watchStirring() {
  const MOVES = /^(transform|translate|rotate|scale|offset(?!$)|inset|left|top|right|bottom|margin|padding|font|zoom|display)/;
  const isField = (/** @type {Node} */ it) => it.matches?.('textarea, input:not([type=password], [type=hidden])');
  const elements = below(document);
  const roots = allRoots();
  const values = new Map(elements.filter(isField).map((it) => [it, it.value]));
  const scrolls = new Map(elements.filter((it) => it.scrollLeft || it.scrollTop).map((it) => [it, [it.scrollLeft, it.scrollTop]]));
  const page = document.scrollingElement ?? document.documentElement;
  const [width, height] = [page?.clientWidth, page?.scrollHeight];
  const stirred = new Map();
  const unread = new Set();
  const drift = [0, 0];
  const drifted = (/** @type {number[]} */ ...by) => by.forEach((distance, axis) => (drift[axis] = Math.max(drift[axis], Math.abs(distance))));

  function textOf(/** @type {Node} */ node) {
    const fields = isElement(node) ? [node, ...below(node)].filter(isField) : [];
    return [node.innerText ?? node.textContent, node.shadowRoot?.textContent, ...fields.map((it) => it.value)].join('');
  }
  function changed(/** @type {MutationRecord[]} */ records) {
    for (const record of records) for (const node of record.type === 'childList' ? record.addedNodes : [record.target]) unread.add(node);
  }
  function shifted(/** @type {any[]} */ entries) {
    const sources = entries.flatMap((entry) => entry.sources);
    for (const { previousRect: from, currentRect: to } of sources) if (from.width && to.width) drifted(to.x - from.x, to.y - from.y);
  }
  function scrolled(/** @type {any} */ { target }) {
    const scroller = target === document ? page : target;
    const [left, top] = scrolls.get(scroller) ?? [0, 0];
    drifted(scroller.scrollLeft - left, scroller.scrollTop - top);
  }
  function sample() {
    for (const [field, value] of values) if (field.value !== value) unread.add(field);
    for (const { effect, playState } of roots.flatMap((root) => root.getAnimations())) {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) continue;
      const moves = () => effect.getKeyframes().some((keyframe) => Object.keys(keyframe).some((name) => MOVES.test(name)));
      if (effect.target && !stirred.has(effect.target) && moves()) unread.add(effect.target);
    }
    for (const node of unread) {
      if (!node.isConnected) continue;
      if (!stirred.has(node)) stirred.set(node, { texts: new Set(), box: [Infinity, Infinity, -Infinity, -Infinity] });
      stirred.get(node).texts.add(textOf(node));
    }
    unread.clear();
    const range = new Range();
    for (const [node, entry] of stirred) {
      if (!node.isConnected) continue;
      range.selectNode(node);
      const { left, top, right, bottom } = range.getBoundingClientRect();
      const [a, b, c, d] = entry.box;
      if (right > left) entry.box = [Math.min(a, left), Math.min(b, top), Math.max(c, right), Math.max(d, bottom)];
    }
    // Chromium takes the scroll bars away to picture more than the viewport, and the text flows anew.
    if (page && page.clientWidth !== width) drifted(page.clientWidth - width, page.scrollHeight - height);
  }

  const mutations = new MutationObserver(changed);
  const shifts = new PerformanceObserver((list) => shifted(list.getEntries()));
  shifts.observe({ type: 'layout-shift' });
  // A resize observer is called after the page's own animation frame callbacks, so it sees what is about to be painted.
  const beforePaint = new ResizeObserver(sample);
  let frame = requestAnimationFrame(function each() {
    beforePaint.disconnect();
    if (document.documentElement) beforePaint.observe(document.documentElement);
    sample();
    frame = requestAnimationFrame(each);
  });
  for (const root of roots) {
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    root.addEventListener('scroll', scrolled, true);
  }
  sample();

  function end() {
    changed(mutations.takeRecords());
    shifted(shifts.takeRecords());
    sample();
    for (const observer of [mutations, shifts, beforePaint]) observer.disconnect();
    for (const root of roots) root.removeEventListener('scroll', scrolled, true);
    cancelAnimationFrame(frame);
    const fractions = (/** @type {number[]} */ numbers) => numbers.map((number, index) => number / ((index % 2 ? innerHeight : innerWidth) || 1));
    const drawn = [...stirred.values()].filter(({ box }) => box[0] < Infinity);
    return {
      texts: drawn.flatMap(({ texts, box }) => [...texts].map((text) => [text, fractions(box)])),
      drift: fractions(drift),
      magnified: visualViewport?.scale !== 1,
    };
  }
  return end;
}

module.exports = { watchStirring };
