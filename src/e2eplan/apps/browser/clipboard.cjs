// Runs in each page on the user's own desktop, and in the world of its preloads. Copying and pasting go to the runner's
// stand-in, so that the user's clipboard is neither read nor changed. Its parts are text, or base64 for other types.
const { bytesOf, changeNavigator, focusedIn } = require('./dom.cjs');

/** @typedef {Record<string, string>} Parts By their types. */
const COPIED_STYLES = ['color', 'background-color', 'font-family', 'font-size', 'font-style', 'font-weight', 'text-decoration-line'];

function replaceClipboard() {
  if (!globalThis.document) return;
  const { debug } = console;
  let [isEditing, asksForPlain] = [false, false];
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

  /** As Chromium copies: without what cannot be selected, and with the look that style sheets give. @param {Range} range @param {Element} holder */
  function copyInto(range, holder) {
    holder.append(range.cloneContents());
    const originals = [.../** @type {Partial<ParentNode>} */ (range.commonAncestorContainer).querySelectorAll?.('*') ?? []].filter((it) => range.intersectsNode(it));
    [...holder.querySelectorAll('*')].forEach((copy, index) => {
      const [style, around] = [originals[index], originals[index].parentElement ?? originals[index]].map((it) => getComputedStyle(it));
      if (style.display === 'none' || style.userSelect === 'none') copy.remove();
      else if (copy.matches('div, p, span')) for (const name of COPIED_STYLES) if (style.getPropertyValue(name) !== around.getPropertyValue(name)) /** @type {HTMLElement} */ (copy).style.setProperty(name, style.getPropertyValue(name));
    });
  }

  function selected(/** @type {Element} */ target) {
    const selection = getSelection();
    const text = isField(target) && target.selectionStart !== null ? target.value.slice(target.selectionStart, target.selectionEnd) : String(selection).replaceAll('\xa0', ' ');
    if (isField(target) || !selection || selection.isCollapsed) return text ? { 'text/plain': text } : null;
    const range = selection.getRangeAt(0);
    const holder = document.implementation.createHTMLDocument().body;
    copyInto(range, holder);
    // What stands around the selection and gives it a meaning goes with it, such as a link, a list or a table.
    for (let /** @type {Node | null} */ outer = range.commonAncestorContainer; outer && !outer.matches?.('body, [contenteditable]'); outer = outer.parentNode) {
      if (!outer.matches?.('a, b, code, em, h1, h2, h3, h4, h5, h6, i, ol, pre, s, span, strong, sub, sup, table, tbody, tr, u, ul')) continue;
      const copy = /** @type {Element} */ (outer.cloneNode());
      copy.append(...holder.childNodes);
      holder.append(copy);
    }
    return { 'text/plain': text, 'text/html': holder.innerHTML };
  }

  /** Edits by a command, while the app hears the events of a cut or a paste. @param {InputEventInit} input @param {string} command @param {string} [value] */
  function editAs(input, command, value) {
    const target = focusedIn(document.activeElement ?? document.body);
    const init = { ...input, bubbles: true, composed: true };
    if (!target.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true }))) return;
    isEditing = true;
    const isDone = value !== '' && document.execCommand(command, false, value);
    isEditing = false;
    if (isDone) target.dispatchEvent(new InputEvent('input', init));
  }

  /** @param {Event} event @param {Element} target */
  function copy(event, target) {
    const data = new DataTransfer();
    const byDefault = handOver(event, target, data);
    const given = data.types.map((type) => [type, isTextType(type) ? data.getData(type) : base64Of(new TextEncoder().encode(data.getData(type)))]);
    const parts = byDefault ? selected(target) : given.length && Object.fromEntries(given);
    const cuts = byDefault && event.type === 'cut';
    if (!parts || (cuts && !target.matches(':read-write'))) return;
    ask(parts);
    if (cuts) queueMicrotask(() => editAs({ inputType: 'deleteByCut' }, 'delete'));
  }

  /** @param {Event} event @param {Element} target */
  async function paste(event, target) {
    const isPlain = asksForPlain;
    const parts = Object.fromEntries(Object.entries(await ask(null)).filter(([type]) => !isPlain || type === 'text/plain'));
    const data = new DataTransfer();
    for (const [type, part] of Object.entries(parts)) {
      if (type.startsWith('image/')) data.items.add(new File([blobOf(type, part)], `image.${type.slice(6)}`, { type }));
      else data.setData(type, isTextType(type) ? part : new TextDecoder().decode(bytesOf(part)));
    }
    if (!handOver(event, target, data)) return;
    const { 'text/plain': text = '', 'text/html': html, 'image/png': image } = parts;
    const input = { inputType: 'insertFromPaste', ...isField(target) ? { data: text } : { dataTransfer: data } };
    const isRich = !isField(target) && !target.closest?.('[contenteditable=plaintext-only]');
    if (isRich && html) editAs(input, 'insertHTML', html);
    else if (isRich && image) editAs(input, 'insertImage', `data:image/png;base64,${image}`);
    else editAs(input, 'insertText', text);
  }

  function takeOver(/** @type {Event} */ event) {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    (event.type === 'paste' ? paste : copy)(event, focusedIn(/** @type {Element} */ (event.composedPath()[0])));
  }
  const hideOurInput = (/** @type {Event} */ event) => { if (isEditing) event.stopImmediatePropagation(); };
  const noteKeys = (/** @type {KeyboardEvent} */ { type, shiftKey, code }) => { asksForPlain = type === 'keydown' && shiftKey && code === 'KeyV'; };
  const listeners = { copy: takeOver, cut: takeOver, paste: takeOver, input: hideOurInput, keydown: noteKeys, keyup: noteKeys };
  const listen = () => Object.entries(listeners).forEach(([name, listener]) => addEventListener(name, /** @type {EventListener} */ (listener), true));
  listen();
  new MutationObserver(listen).observe(document, { childList: true }); // `document.open` removes all listeners

  /** @param {any} name @param {Parts | null} parts */
  async function permitted(name, parts) {
    if ((await navigator.permissions.query({ name })).state === 'denied') throw new DOMException('Permission denied.', 'NotAllowedError');
    return ask(parts);
  }
  changeNavigator(({ clipboard }) => clipboard && Object.assign(Object.getPrototypeOf(clipboard), {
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
  }));
}

module.exports = { replaceClipboard };
