// Why a person could not see an element that takes up space, or '' if they could. It leaves the page as it found it.
(element) => {
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const upFrom = (node) => (node ? [node, ...upFrom(parentOf(node))] : []);
  const alphaOf = (colour) => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
  const opacityOf = (node) => upFrom(node).map((outer) => getComputedStyle(outer))
    .reduce((all, { opacity, filter }) => all * opacity * (/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1), 1);
  const FAINT = 0.05;
  const GRAPHIC = 'img, svg, canvas, video, iframe, webview, embed, object';
  const ancestors = upFrom(element).slice(1);

  // What there is to see: its text, if it has some, and its box, if that is all or holds a picture.
  const texts = [];
  (function collect(node) {
    if (texts.length >= 50) return;
    const assigned = node.assignedNodes?.({ flatten: true });
    for (const child of assigned?.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) collect(child);
      if (child.nodeType !== Node.TEXT_NODE || !child.data.trim() || texts.length >= 50) continue;
      const range = new Range();
      range.selectNode(child);
      if (range.getClientRects().length) texts.push({ range, holder: node });
    }
  }(element));
  function isInked({ holder }) {
    const style = getComputedStyle(holder);
    const painted = alphaOf(style.webkitTextFillColor) >= FAINT || style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth)
      || upFrom(holder).some((outer) => getComputedStyle(outer).backgroundClip === 'text');
    return painted && style.visibility === 'visible' && opacityOf(holder) >= FAINT;
  }
  const pictured = !texts.length || element.querySelector(`${GRAPHIC}, input, select, textarea`) || getComputedStyle(element).backgroundImage !== 'none';
  const parts = [...texts.filter(isInked).map(({ range }) => range), ...(pictured ? [element] : [])];
  if (opacityOf(element) < FAINT || !parts.length) return 'transparent';
  if (ancestors.concat(element).some((node) => node.inert)) return null; // no hit test finds it

  const meet = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const isRoomy = ({ left, top, right, bottom }) => right > left && bottom > top && Math.max(right - left, bottom - top) > 1;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const isPage = (node) => node === document.documentElement || (node === document.body && getComputedStyle(node.parentNode).overflow === 'visible');
  const clippers = ancestors.filter((node) => !isPage(node) && getComputedStyle(node).overflow !== 'visible');
  const fifths = [0.5, 0.1, 0.9, 0.3, 0.7];
  const pointsIn = ({ left, top, right, bottom }) => fifths.flatMap((y) => fifths.map((x) => [left + x * (right - left), top + y * (bottom - top)]));

  function paintsOver(node) {
    const pseudos = ['::before', '::after'].map((name) => getComputedStyle(node, name))
      .filter(({ content, position }) => content !== 'none' && position !== 'static');
    const alphas = [getComputedStyle(node), ...pseudos]
      .map((style) => (style.backgroundImage === 'none' && style.backdropFilter === 'none' ? alphaOf(style.backgroundColor) : 1));
    return opacityOf(node) * (node.matches(GRAPHIC) ? 1 : Math.max(...alphas)) >= 0.5;
  }
  const tagOf = (node) => node.cloneNode(false).outerHTML.replace(/<\/[^<]*>$/, '').slice(0, 120);
  const boxed = upFrom(element).find((node) => getComputedStyle(node).display !== 'contents');
  let why = 'off the page';
  function shows(part) {
    for (const line of [...part.getClientRects()].slice(0, 20).map((rect) => meet(rect, view)).filter(isRoomy)) {
      if (why === 'off the page') why = 'clipped away';
      // A positioned element may escape an ancestor's clip, so the hit test has the last word.
      const clipped = clippers.reduce((rect, node) => meet(rect, node.getBoundingClientRect()), line);
      for (const [x, y] of pointsIn(isRoomy(clipped) ? clipped : line)) {
        const stack = element.getRootNode().elementsFromPoint(x, y);
        const depth = stack.findIndex((node) => upFrom(node).includes(boxed));
        const cover = depth < 0 ? stack.find((node) => node.matches('dialog:modal') && !ancestors.includes(node)) : stack.slice(0, depth).find(paintsOver);
        if (cover) why = `covered by ${tagOf(cover)}`;
        else if (depth >= 0) return true;
      }
    }
    return false;
  }

  // Only what a person can scroll: `scrollIntoView` would also move what has `overflow: hidden`.
  function showsOnceScrolled(part) {
    const before = [];
    const pageStyle = getComputedStyle(document.body && isPage(document.body) ? document.body : document.documentElement);
    for (const node of [...upFrom(element).filter((outer) => !isPage(outer)), document.scrollingElement].filter(Boolean)) {
      const whole = node === document.scrollingElement;
      const { overflowX, overflowY } = whole ? pageStyle : getComputedStyle(node);
      const moves = (overflow) => (whole ? /auto|scroll|visible/ : /auto|scroll/).test(overflow);
      const port = whole ? view : node.getBoundingClientRect();
      const rect = part.getClientRects()[0];
      if (!rect || !(moves(overflowX) || moves(overflowY))) continue;
      before.push([node, node.scrollLeft, node.scrollTop]);
      node.scrollBy({
        left: moves(overflowX) ? (rect.left + rect.right - port.left - port.right) / 2 : 0,
        top: moves(overflowY) ? (rect.top + rect.bottom - port.top - port.bottom) / 2 : 0,
        behavior: 'instant',
      });
    }
    const seen = shows(part);
    for (const [node, left, top] of before) node.scrollTo({ left, top, behavior: 'instant' });
    return seen;
  }

  // A hit test passes through `pointer-events: none`, and an eye does not.
  const solid = new CSSStyleSheet();
  solid.replaceSync('*, ::before, ::after { pointer-events: auto !important }');
  const roots = [...new Set(upFrom(element).map((node) => node.getRootNode()))];
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, solid];
  try {
    return parts.some(shows) || [parts[0], parts.at(-1)].some(showsOnceScrolled) ? '' : why;
  } finally {
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== solid);
  }
};
