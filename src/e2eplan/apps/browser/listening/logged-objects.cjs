// Reads a logged object during the call that logs it, as the page may change it next.

/** All that the values hold, as text, and whether that is complete. No getter is run. @param {unknown[]} values */
function logged(...values) {
  const seen = new Set([globalThis]);
  let room = 2 ** 20;
  let whole = true;
  const spend = (/** @type {string} */ text) => { room -= text.length + 16; return text; };
  /** @param {any} value @param {number} depth @returns {string} */
  function show(value, depth) {
    if (Object(value) !== value || typeof value === 'function') return spend(String(value));
    if (seen.has(value)) return '';
    if (room < 0 || depth > 200) { whole = false; return ''; }
    seen.add(value);
    const inner = (/** @type {unknown} */ item) => show(item, depth + 1);
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (value instanceof Node) return spend(/** @type {Element} */ (value).outerHTML ?? value.textContent ?? '');
    if (['Date', 'RegExp', 'URL', 'String'].includes(kind)) return spend(String(value));
    if (ArrayBuffer.isView(value) || kind === 'ArrayBuffer') {
      whole &&= value.byteLength <= room;
      return whole ? spend(new TextDecoder().decode(new Uint8Array(value.buffer ?? value, value.byteOffset, value.byteLength).slice())) : '';
    }
    const parts = ['Map', 'Set', 'Headers', 'FormData', 'URLSearchParams'].includes(kind) ? [...value].map(inner) : [];
    if (value instanceof Error) parts.push(inner(value.message));
    for (const key of Reflect.ownKeys(value)) {
      if (room < 0) { whole = false; break; }
      const property = Object.getOwnPropertyDescriptor(value, key);
      if (!property || !('value' in property) || (kind === 'Array' && key === 'length')) continue;
      parts.push(kind === 'Array' ? inner(property.value) : `${inner(key)}: ${inner(property.value)}`);
    }
    return kind === 'Array' ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
  }
  return [values.map((value) => show(value, 0)).join(' '), whole];
}

/** V8 calls a formatter only for a debugger that asks for it, and nothing of the page's `console` is replaced. */
function formatLoggedObjects() {
  /** @param {unknown} object */
  const header = (object) => { try { return logged(object); } catch { return ['', false]; } };
  if (!('devtoolsFormatters' in globalThis)) {
    Object.defineProperty(globalThis, 'devtoolsFormatters', { value: [{ header, hasBody: () => false }], writable: true, configurable: true });
  }
}

module.exports = { logged, formatLoggedObjects };
