// Runs in a world of its own in each frame, unseen by the page. Tells the runner of changes, of new test ids and texts, and of its size.

/** @param {string} binding @param {string} attribute */
function watch(binding, attribute) {
  const tell = Reflect.get(globalThis, binding);
  const seen = new Set();
  const /** @type {Set<Node>} */ written = new Set();
  let quietUntil = 0;
  let /** @type {unknown} */ timer = null;

  function report() {
    timer = null;
    const started = performance.now();
    const ids = Array.from(document.querySelectorAll(`[${attribute}]`), (element) => element.getAttribute(attribute));
    const fresh = ids.filter((id) => !seen.has(id) && seen.size < 5000 && seen.add(id));
    const texts = [...written].filter((node) => !(node.parentElement ?? document.documentElement).closest('head, script, style, [hidden]'))
      .map((node) => node.textContent?.trim().toWellFormed()).filter((text) => text && text.length <= 200);
    written.clear();
    tell(JSON.stringify([fresh, document.getElementsByTagName('*').length, texts]));
    // A large page is told of less often, so that watching it stays a small part of its time.
    quietUntil = performance.now() + Math.max(10, 20 * (performance.now() - started));
  }
  function changed() {
    const wait = quietUntil - performance.now();
    if (timer) return;
    if (wait > 0) timer = setTimeout(report, wait);
    else report();
  }

  /** @param {MutationRecord[]} records */
  function mutated(records) {
    for (const { type, target, addedNodes, attributeName } of document.readyState === 'loading' ? [] : records.slice(-10)) {
      const node = type === 'characterData' || attributeName === 'hidden' ? target : addedNodes[0];
      if (node && written.size < 10 && !(node instanceof Comment || (node instanceof Element && node.matches('script, style, [hidden]')))) written.add(node);
    }
    changed();
  }

  new MutationObserver(mutated).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const name of ['input', 'change', 'focusin', 'transitionend', 'animationend']) addEventListener(name, changed, true);
  changed();
}

module.exports = { watch };
