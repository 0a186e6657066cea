// For claims: the element that a person sees at a point, where a click would go to a see-through one over it.
({ at, meantAt, holds, isControl }) => (x, y, attribute) => {
  const holdsPoint = ({ left, top, right, bottom }) => x >= left && x <= right && y >= top && y <= bottom;
  const isClear = (colour) => /^none$|^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
  const layersOf = (root) => root.elementsFromPoint(x, y).filter((node) => node.getRootNode() === root)
    .flatMap((node) => [...(node.shadowRoot ? layersOf(node.shadowRoot) : []), node]);
  const isFilled = (style) => !isClear(style.backgroundColor) || style.backgroundImage !== 'none';

  function hasTextThere(node) {
    const range = new Range();
    return [...node.childNodes, ...node.shadowRoot?.childNodes ?? []].some((child) => {
      range.selectNode(child);
      return child.nodeType === Node.TEXT_NODE && child.data.trim() && [...range.getClientRects()].some(holdsPoint);
    });
  }
  function hasContentThere(node) {
    const { fill, stroke } = getComputedStyle(node);
    if (node instanceof SVGGeometryElement) return !isClear(fill) || !isClear(stroke);
    return node.matches('img, image, use, canvas, video, iframe, frame, webview, embed, object, progress, meter') || hasTextThere(node);
  }
  function isDecoratedThere(node) {
    const style = getComputedStyle(node);
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const onBorder = Object.entries({ Left: x - left, Top: y - top, Right: right - x, Bottom: bottom - y })
      .some(([side, depth]) => depth < parseFloat(style[`border${side}Width`]) && !isClear(style[`border${side}Color`]));
    const added = ['::before', '::after'].map((part) => getComputedStyle(node, part)).filter(({ content }) => content !== 'none');
    return onBorder || isFilled(style) || added.some((its) => !/^"\s*"$/.test(its.content) || isFilled(its));
  }
  // What only lies behind an element is not seen instead of it, as between the lines of a paragraph.
  function isBackdrop(node, element) {
    const [outer, inner] = [node, element].map((it) => it.getBoundingClientRect());
    const encloses = outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;
    return holds(node, element) || isControl(element) || (encloses && Boolean(element.textContent.trim()));
  }

  const clicked = at(x, y, attribute);
  // An unseen field stands for what is drawn in its place, as with a styled check box.
  if (!clicked || clicked.matches('input, select, textarea')) return clicked;
  for (const node of layersOf(document).filter((it) => it.checkVisibility({ opacityProperty: true }))) {
    if (hasContentThere(node) || node.matches('input, select, textarea, button')) return meantAt(node, x, y, attribute);
    if (isDecoratedThere(node)) return isBackdrop(node, clicked) ? clicked : meantAt(node, x, y, attribute);
  }
  return clicked;
};
