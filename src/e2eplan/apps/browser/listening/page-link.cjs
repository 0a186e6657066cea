// Runs in a world of its own in each frame, unseen by the page. Tells the runner of changes, of new test ids, and of its size.

/** @param {string} binding @param {string} attribute */
function watch(binding, attribute) {
  const tell = Reflect.get(globalThis, binding);
  const seen = new Set();
  let quietUntil = 0;
  let /** @type {unknown} */ timer = null;

  function report() {
    timer = null;
    const started = performance.now();
    const ids = Array.from(document.querySelectorAll(`[${attribute}]`), (element) => element.getAttribute(attribute));
    const fresh = ids.filter((id) => !seen.has(id) && seen.size < 5000 && seen.add(id));
    tell(JSON.stringify([fresh, document.getElementsByTagName('*').length]));
    // A large page is told of less often, so that watching it stays a small part of its time.
    quietUntil = performance.now() + Math.max(10, 20 * (performance.now() - started));
  }
  function changed() {
    const wait = quietUntil - performance.now();
    if (timer) return;
    if (wait > 0) timer = setTimeout(report, wait);
    else report();
  }

  new MutationObserver(changed).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const name of ['input', 'change', 'focusin', 'transitionend', 'animationend']) addEventListener(name, changed, true);
  changed();
}

module.exports = { watch };
