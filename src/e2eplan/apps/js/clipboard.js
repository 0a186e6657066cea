// Runs in each page on the user's own desktop, and in the world of its preloads. Copying and pasting go to the runner's
// stand-in, so that the user's clipboard is neither read nor changed. Its parts are text, or base64 for other types.
if (globalThis.document && Reflect.defineProperty(globalThis, Symbol.for('e2e.clipboard'), { value: {} })) {
  const { debug } = console;
  const ask = (parts) => new Promise((reply) => { debug('e2e:clipboard ', { parts: () => parts, reply }); });
  const isText = (type) => type.startsWith('text/') || !type.includes('/');
  const bytesOf = (base64) => Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
  const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const blobOf = (type, part) => new Blob([isText(type) ? part : bytesOf(part)], { type });
  const partOf = async (type, blob) => (isText(type) ? blob.text() : base64Of(new Uint8Array(await blob.arrayBuffer())));

  // The app's handlers get a copy of the event, which says whether the default should follow.
  function handOver(event, target, clipboardData) {
    return target.dispatchEvent(new ClipboardEvent(event.type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  }
  function innermost(event) {
    let target = event.composedPath()[0];
    while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
    return target;
  }
  const isField = (target) => target.matches?.('input, textarea');

  function selected(target) {
    const selection = getSelection();
    const text = isField(target) && target.selectionStart !== null ? target.value.slice(target.selectionStart, target.selectionEnd) : String(selection);
    if (isField(target) || selection.isCollapsed) return text ? { 'text/plain': text } : null;
    const range = selection.getRangeAt(0);
    const holder = document.implementation.createHTMLDocument().body;
    holder.append(range.cloneContents());
    // What stands around the selection and gives it a meaning goes with it, such as a link, a list or a table.
    for (let outer = range.commonAncestorContainer; outer && !outer.matches?.('body, [contenteditable]'); outer = outer.parentNode) {
      if (!outer.matches?.('a, b, code, em, h1, h2, h3, h4, h5, h6, i, ol, pre, s, span, strong, sub, sup, table, tbody, tr, u, ul')) continue;
      const copy = outer.cloneNode();
      copy.append(...holder.childNodes);
      holder.append(copy);
    }
    return { 'text/plain': text, 'text/html': holder.innerHTML };
  }

  function copy(event, target) {
    const data = new DataTransfer();
    const byDefault = handOver(event, target, data);
    const given = data.types.map((type) => [type, isText(type) ? data.getData(type) : base64Of(new TextEncoder().encode(data.getData(type)))]);
    const parts = byDefault ? selected(target) : given.length && Object.fromEntries(given);
    if (parts) ask(parts);
    if (parts && byDefault && event.type === 'cut') queueMicrotask(() => document.execCommand('delete'));
  }

  async function paste(event, target) {
    const parts = await ask(null);
    const data = new DataTransfer();
    for (const [type, part] of Object.entries(parts)) {
      if (type.startsWith('image/')) data.items.add(new File([blobOf(type, part)], `image.${type.slice(6)}`, { type }));
      else data.setData(type, isText(type) ? part : new TextDecoder().decode(bytesOf(part)));
    }
    if (!handOver(event, target, data)) return;
    const text = parts['text/plain'];
    const input = { inputType: 'insertFromPaste', bubbles: true, cancelable: true, composed: true, ...isField(target) ? { data: text } : { dataTransfer: data } };
    if (!target.dispatchEvent(new InputEvent('beforeinput', input))) return;
    if (parts['text/html'] && !isField(target) && !target.closest?.('[contenteditable=plaintext-only]')) document.execCommand('insertHTML', false, parts['text/html']);
    else if (text) document.execCommand('insertText', false, text);
  }

  function takeOver(event) {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    (event.type === 'paste' ? paste : copy)(event, innermost(event));
  }
  const listen = () => ['copy', 'cut', 'paste'].forEach((name) => addEventListener(name, takeOver, true));
  listen();
  new MutationObserver(listen).observe(document, { childList: true }); // `document.open` removes all listeners

  async function permitted(name, parts) {
    if ((await navigator.permissions.query({ name })).state === 'denied') throw new DOMException('Permission denied.', 'NotAllowedError');
    return ask(parts);
  }
  Object.assign(globalThis.Clipboard?.prototype ?? {}, {
    readText: async () => (await permitted('clipboard-read', null))['text/plain'] ?? '',
    async writeText(text) { await permitted('clipboard-write', { 'text/plain': String(text) }); },
    async read() {
      const parts = Object.entries(await permitted('clipboard-read', null));
      return parts.length ? [new ClipboardItem(Object.fromEntries(parts.map(([type, part]) => [type, blobOf(type, part)])))] : [];
    },
    async write([item]) {
      const parts = await Promise.all(item.types.map(async (type) => [type, await partOf(type, await item.getType(type))]));
      await permitted('clipboard-write', Object.fromEntries(parts));
    },
  });
}
