// Where to point at an element, from the top left of its box: at `offset`, else amid the part of it that shows.
async (element, offset) => {
  // Playwright counts an offset from inside the border.
  if (offset) return [element.clientLeft + offset[0], element.clientTop + offset[1]];
  // An observer knows all that clips the element: scrollers, frames and the window.
  const { intersectionRect: shown, boundingClientRect: box } = await new Promise((resolve) => {
    new IntersectionObserver(([entry], observer) => { observer.disconnect(); resolve(entry); }).observe(element);
  });
  for (const line of element.getClientRects()) {
    const [left, right] = [Math.max(line.left, shown.left), Math.min(line.right, shown.right)];
    const [top, bottom] = [Math.max(line.top, shown.top), Math.min(line.bottom, shown.bottom)];
    if (left < right && top < bottom) return [(left + right) / 2 - box.left, (top + bottom) / 2 - box.top];
  }
  return null;
};
