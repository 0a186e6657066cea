// Samples one probe at every mutation and every frame. Returns a function that stops, and gives each distinct sample.
(find, read, order) => {
  const samples = [];
  let last;
  let gap = false;
  let running = true;

  function sample() {
    let value;
    try {
      if (order.state) {
        value = (0, eval)(order.state);
        if (typeof value === 'function') value = value();
        if (value instanceof Promise) return; // cannot be had within the frame; the ordinary reads cover it
      } else {
        const elements = find(order.target, order.attribute);
        value = elements && read(elements, order.reading);
      }
    } catch {
      if (!order.state) gap = true;
    }
    const text = JSON.stringify({ value });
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
};
