// Samples one probe at every mutation and every frame.
const { evalWith, json, realEval } = require('../../apps/browser/evaluation.cjs');
const { find } = require('../targets/find.cjs');
const { inSeenOrder } = require('../targets/seen-text.cjs');

const MOST_SAMPLES = 20000;

/**
 * Gives each distinct sample at once to the binding `name`, with a mark of the document. A frame in a process of its own
 * has no binding, and gives its samples when it is stopped.
 * @param {{ name: string, frame: boolean, state?: string, reading?: string, target: {}, attribute: string }} order @param {(element: Element) => unknown} read
 */
function startSampling(order, read) {
  if (order.frame === (window === window.top) || Reflect.has(document, Symbol.for(order.name))) return;
  const mark = crypto.getRandomValues(new Uint32Array(2)).join();
  const /** @type {string[]} */ unsent = [];
  const tell = Reflect.get(globalThis, order.name) ?? ((/** @type {string} */ text) => unsent.push(text));
  Reflect.deleteProperty(globalThis, order.name);
  Reflect.set(document, Symbol.for(order.name), { mark, stop });
  const isNew = document.readyState === 'loading';
  let [last, sent, running] = ['', 0, true];

  const run = realEval();
  // A Content Security Policy lets code be compiled only now, while the debugger is calling.
  const params = order.target ? '(element)' : '()';
  /** @type {(element?: Element) => any} */
  let state = (element) => (element ? evalWith(element) : run)(order.state ?? '');
  try {
    if (order.state) state = run(`${params} => (${order.state.replace(/;$/, '')}\n)`);
  } catch { // several statements
    try {
      run(`if (false) {${order.state}\n}`);
    } catch { // with a `return` among them
      try { state = run(`${params} => {${order.state}\n}`); } catch { /* the ordinary reads say what is wrong */ }
    }
  }

  function sample() {
    let text = '{}';
    // What a document lacks while it loads, it may be about to get.
    const isLoading = (isNew && document.readyState !== 'complete') || (order.frame && !document.body?.hasChildNodes());
    try {
      let value;
      if (order.state) {
        if (isLoading) return;
        const [element, ...others] = (order.target && find(order.target, order.attribute)) ?? [];
        value = order.target && (!element || others.length) ? undefined : state(element);
        if (typeof value === 'function') value = value(element);
        if (value instanceof Promise) return; // cannot be had within the frame; the ordinary reads cover it
      } else {
        const found = find(order.target, order.attribute);
        value = found && (order.reading === 'words' ? inSeenOrder(found) : found).map(read);
        if (isLoading && !value?.length) return;
      }
      text = json({ value });
    } catch (error) {
      if (error instanceof EvalError) return; // the policy forbids it; the ordinary reads cover that too
      if (!order.state) text = '{"gap": true}';
    }
    if (text !== last && sent <= MOST_SAMPLES) tell(`["${mark}", ${sent++ < MOST_SAMPLES ? text : '{"gap": true}'}]`);
    last = text;
  }
  // A document that is being parsed changes in steps that are never drawn.
  const observer = new MutationObserver(() => document.readyState === 'loading' || sample());
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  (function eachFrame() {
    if (!running) return;
    sample();
    requestAnimationFrame(eachFrame);
  }());
  function stop() {
    sample();
    running = false;
    observer.disconnect();
    return unsent;
  }
}

module.exports = { startSampling };
