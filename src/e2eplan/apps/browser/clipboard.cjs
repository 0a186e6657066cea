// Runs in each page on the user's own desktop, and in the world of its preloads. Copying and pasting go to the runner's
// stand-in, so that the user's clipboard is neither read nor changed. Its parts are text, or base64 for other types.
const { bytesOf, focusedIn } = require('./dom.cjs');

/** @typedef {Record<string, string>} Parts By their types. */

function replaceClipboard() {
  if (!globalThis.document || !Reflect.defineProperty(globalThis, Symbol.for('e2e.clipboard'), { value: {} })) return;
  const { debug } = console;
  const ask = (/** @type {Parts | null} */ parts) => new Promise((reply) => { debug('e2e:clipboard ', { parts: () => parts, reply }); });
  const isTextType = (/** @type {string} */ type) => type.startsWith('text/') || !type.includes('/');
  const base64Of = (/** @type {Uint8Array} */ bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  /** @param {string} type @param {string} part */
  const blobOf = (type, part) => new Blob([isTextType(type) ? part : bytesOf(part)], { type });
  /** @param {string} type @param {Blob} blob */
  const partOf = async (type, blob) => (isTextType(type) ? blob.text() : base64Of(new Uint8Array(await blob.arrayBuffer())));

  /** The app's handlers get a copy of the event, which says whether the default should follow. @param {Event} event @param {Element} target @param {DataTransfer} clipboardData */
  function handOver(event, target, clipboardData) {
    return target.dispatchEvent(new ClipboardEvent(event.type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  }
  const isField = (/** @type {Element} */ target) => target.matches?.('input, textarea');

  function selected(/** @type {Element} */ target) {
    const selection = getSelection();
    const text = isField(target) && target.selectionStart !== null ? target.value.slice(target.selectionStart, target.selectionEnd) : String(selection);
    if (isField(target) || !selection || selection.isCollapsed) return text ? { 'text/plain': text } : null;
    const range = selection.getRangeAt(0);
    const holder = document.implementation.createHTMLDocument().body;
    holder.append(range.cloneContents());
    // What stands around the selection and gives it a meaning goes with it, such as a link, a list or a table.
    for (let /** @type {Node | null} */ outer = range.commonAncestorContainer; outer && !outer.matches?.('body, [contenteditable]'); outer = outer.parentNode) {
      if (!outer.matches?.('a, b, code, em, h1, h2, h3, h4, h5, h6, i, ol, pre, s, span, strong, sub, sup, table, tbody, tr, u, ul')) continue;
      const copy = /** @type {Element} */ (outer.cloneNode());
      copy.append(...holder.childNodes);
      holder.append(copy);
    }
    return { 'text/plain': text, 'text/html': holder.innerHTML };
  }

  /** @param {Event} event @param {Element} target */
  function copy(event, target) {
    const data = new DataTransfer();
    const byDefault = handOver(event, target, data);
    const given = data.types.map((type) => [type, isTextType(type) ? data.getData(type) : base64Of(new TextEncoder().encode(data.getData(type)))]);
    const parts = byDefault ? selected(target) : given.length && Object.fromEntries(given);
    if (parts) ask(parts);
    if (parts && byDefault && event.type === 'cut') queueMicrotask(() => document.execCommand('delete'));
  }

  /** @param {Event} event @param {Element} target */
  async function paste(event, target) {
    const parts = await ask(null);
    const data = new DataTransfer();
    for (const [type, part] of Object.entries(parts)) {
      if (type.startsWith('image/')) data.items.add(new File([blobOf(type, part)], `image.${type.slice(6)}`, { type }));
      else data.setData(type, isTextType(type) ? part : new TextDecoder().decode(bytesOf(part)));
    }
    if (!handOver(event, target, data)) return;
    const text = parts['text/plain'];
    const input = { inputType: 'insertFromPaste', bubbles: true, cancelable: true, composed: true, ...isField(target) ? { data: text } : { dataTransfer: data } };
    if (!target.dispatchEvent(new InputEvent('beforeinput', input))) return;
    if (parts['text/html'] && !isField(target) && !target.closest?.('[contenteditable=plaintext-only]')) document.execCommand('insertHTML', false, parts['text/html']);
    else if (text) document.execCommand('insertText', false, text);
  }

  function takeOver(/** @type {Event} */ event) {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    (event.type === 'paste' ? paste : copy)(event, focusedIn(/** @type {Element} */ (event.composedPath()[0])));
  }
  const listen = () => ['copy', 'cut', 'paste'].forEach((name) => addEventListener(name, takeOver, true));
  listen();
  new MutationObserver(listen).observe(document, { childList: true }); // `document.open` removes all listeners

  /** @param {any} name @param {Parts | null} parts */
  async function permitted(name, parts) {
    if ((await navigator.permissions.query({ name })).state === 'denied') throw new DOMException('Permission denied.', 'NotAllowedError');
    return ask(parts);
  }
  Object.assign(globalThis.Clipboard?.prototype ?? {}, {
    readText: async () => (await permitted('clipboard-read', null))['text/plain'] ?? '',
    async writeText(/** @type {unknown} */ text) { await permitted('clipboard-write', { 'text/plain': String(text) }); },
    async read() {
      const parts = Object.entries(await permitted('clipboard-read', null));
      return parts.length ? [new ClipboardItem(Object.fromEntries(parts.map(([type, part]) => [type, blobOf(type, part)])))] : [];
    },
    async write(/** @type {ClipboardItem[]} */ [item]) {
      const parts = await Promise.all(item.types.map(async (type) => [type, await partOf(type, await item.getType(type))]));
      await permitted('clipboard-write', Object.fromEntries(parts));
    },
  });
}

module.exports = { replaceClipboard };
