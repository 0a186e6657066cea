// Samples one probe at every mutation and every frame.
const { json, realEval } = require('../../apps/browser/evaluation.cjs');
const { find } = require('../targets/find.cjs');

/** Returns a function that stops, and gives each distinct sample. @param {{ state?: string, target: {}, attribute: string }} order @param {(element: Element) => unknown} read */
function startSampling(order, read) {
  const /** @type {string[]} */ samples = [];
  let last = '';
  let gap = false;
  let running = true;

  const run = realEval();
  // A Content Security Policy lets code be compiled only now, while the debugger is calling.
  let state = () => run(order.state);
  try {
    if (order.state) state = run(`() => (${order.state.replace(/;$/, '')}\n)`);
  } catch { // several statements
    try {
      run(`if (false) {${order.state}\n}`);
    } catch { // with a `return` among them
      try { state = run(`() => {${order.state}\n}`); } catch { /* the ordinary reads say what is wrong */ }
    }
  }

  function sample() {
    let text = '{}';
    try {
      let value;
      if (order.state) {
        value = state();
        if (typeof value === 'function') value = value();
        if (value instanceof Promise) return; // cannot be had within the frame; the ordinary reads cover it
      } else {
        value = find(order.target, order.attribute)?.map(read) ?? null;
      }
      text = json({ value });
    } catch (error) {
      if (error instanceof EvalError) return; // the policy forbids it; the ordinary reads cover that too
      if (!order.state) gap = true;
    }
    if (text !== last && samples.length >= 20000) gap = true;
    else if (text !== last) samples.push(text);
    last = text;
  }
  const observer = new MutationObserver(sample);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  (function eachFrame() {
    if (!running) return;
    sample();
    requestAnimationFrame(eachFrame);
  }());
  return () => {
    sample();
    running = false;
    observer.disconnect();
    return gap ? null : samples.map((text) => JSON.parse(text));
  };
}

module.exports = { startSampling };
