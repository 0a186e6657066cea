// What the verbs ask of an element.
const { below, bytesOf, intersectionOf, upFrom } = require('../../apps/browser/dom.cjs');

/** Where to point at an element, from the top left of its box: at `offset`, else amid the part of it that shows. @param {Element} element @param {number[] | null} offset */
async function pointIn(element, offset) {
  // Playwright counts an offset from inside the border.
  if (offset) return [element.clientLeft + offset[0], element.clientTop + offset[1]];
  const { intersectionRect: shown, boundingClientRect: box } = await intersectionOf(element);
  for (const line of element.getClientRects()) {
    const [left, right] = [Math.max(line.left, shown.left), Math.min(line.right, shown.right)];
    const [top, bottom] = [Math.max(line.top, shown.top), Math.min(line.bottom, shown.bottom)];
    if (left < right && top < bottom) return [(left + right) / 2 - box.left, (top + bottom) / 2 - box.top];
  }
  return null;
}

/** The share of an element that nothing clips. One that is larger than the window is pictured beyond it. @param {Element} element */
async function shareShown(element) {
  const { width, height } = element.getBoundingClientRect();
  const isLarger = window === window.top && (width > innerWidth || height > innerHeight);
  return (await intersectionOf(element, isLarger ? '1000000px' : '1px')).intersectionRatio;
}

/** @param {Element} element @param {[name: string, type: string, base64: string][]} files */
function pasteFiles(element, files) {
  const clipboardData = new DataTransfer();
  for (const [name, type, data] of files) clipboardData.items.add(new File([bytesOf(data)], name, { type }));
  element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/** Whether, after the next frame, no transition is under way. */
async function isStill() {
  await intersectionOf(document.documentElement);
  return !document.getAnimations().some((it) => it.playState === 'running' && it.effect?.getComputedTiming().endTime !== Infinity);
}

/** After the next frame: the height of its view, and a mark that changes when it scrolls or gets other rows. @param {Element} list */
async function scrolledState(list) {
  const { intersectionRect: shown, boundingClientRect: box } = await intersectionOf(list);
  const inside = below(list);
  const ports = [list, ...inside].filter((it) => it.scrollHeight > it.clientHeight + 1 && it.clientHeight > 40 && getComputedStyle(it).overflowY !== 'visible');
  const scrollers = [...inside, ...ports.length && list !== document.body ? [list] : upFrom(list)].filter((it) => it.scrollTop || it.scrollLeft);
  const moved = inside.slice(0, 20).map((it) => Math.round(it.getBoundingClientRect().top - box.top));
  const height = Math.min(shown.height || innerHeight, Math.max(0, ...ports.map((it) => it.clientHeight)) || Infinity);
  return { height, mark: JSON.stringify([scrollers.map((it) => [it.scrollLeft, it.scrollTop]), moved, inside.length, list.textContent.length]) };
}

module.exports = { isStill, pasteFiles, pointIn, scrolledState, shareShown };
