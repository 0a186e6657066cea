// For claims: the element that a person sees at a point, where a click would go to a see-through one over it.
const { holds, holdsPoint, isText, rangeOf } = require('../../../apps/browser/dom.cjs');
const { at, isControl, meantAt } = require('./pointing.cjs');

/** @param {number} x @param {number} y @param {string} attribute */
function seenAt(x, y, attribute) {
  const isClear = (/** @type {string} */ colour) => /^none$|^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const layersOf = (root) => root.elementsFromPoint(x, y).filter((node) => node.getRootNode() === root)
    .flatMap((node) => [...(node.shadowRoot ? layersOf(node.shadowRoot) : []), node]);
  const isFilled = (/** @type {CSSStyleDeclaration} */ style) => !isClear(style.backgroundColor) || style.backgroundImage !== 'none';

  const hasTextThere = (/** @type {Element} */ node) => [...node.childNodes, ...node.shadowRoot?.childNodes ?? []]
    .some((child) => isText(child) && child.data.trim() && [...rangeOf(child).getClientRects()].some((box) => holdsPoint(box, x, y)));
  function hasContentThere(/** @type {Element} */ node) {
    const { fill, stroke } = getComputedStyle(node);
    if (node instanceof SVGGeometryElement) return !isClear(fill) || !isClear(stroke);
    return node.matches('img, image, use, canvas, video, iframe, frame, webview, embed, object, progress, meter') || hasTextThere(node);
  }
  function isDecoratedThere(/** @type {Element} */ node) {
    const style = getComputedStyle(node);
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const onBorder = Object.entries({ left: x - left, top: y - top, right: right - x, bottom: bottom - y })
      .some(([side, depth]) => depth < parseFloat(style.getPropertyValue(`border-${side}-width`)) && !isClear(style.getPropertyValue(`border-${side}-color`)));
    const added = ['::before', '::after'].map((part) => getComputedStyle(node, part)).filter(({ content }) => content !== 'none');
    return onBorder || isFilled(style) || added.some((its) => !/^"\s*"$/.test(its.content) || isFilled(its));
  }
  /** What only lies behind an element is not seen instead of it, as between the lines of a paragraph. @param {Element} node @param {Element} element */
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
}

module.exports = { seenAt };
