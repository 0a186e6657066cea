// What the verbs ask of an element.
const { bytesOf, intersectionOf } = require('../../apps/browser/dom.cjs');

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

/** Unlike `selectionStart`, this also serves fields for email addresses and numbers. @param {Element} element */
function caretToEnd(element) {
  if (element.matches(':read-write')) getSelection()?.modify('move', 'forward', 'documentboundary');
}

/** @param {Element} element @param {[name: string, type: string, base64: string][]} files */
function pasteFiles(element, files) {
  const clipboardData = new DataTransfer();
  for (const [name, type, data] of files) clipboardData.items.add(new File([bytesOf(data)], name, { type }));
  element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

module.exports = { caretToEnd, pasteFiles, pointIn, shareShown };
