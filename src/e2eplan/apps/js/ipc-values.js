// A value of an IPC message as JSON data. What is binary or too large gives way to a mark with a text and the reason.
(whole) => {
  const LONGEST_TEXT = 65_536;
  const DEEPEST = 32;
  let parts = 20_000;
  let characters = 1_000_000;
  const within = [];
  const abridged = (text, why) => ({ 'e2e:abridged': [text, `an IPC value ${why}`] });
  const counted = (number) => number.toLocaleString('en');

  function text(value) {
    const room = Math.max(Math.min(LONGEST_TEXT, characters), 200);
    characters -= Math.min(value.length, room);
    if (value.length <= room) return value;
    return abridged(`${value.slice(0, room).toWellFormed()}…`, `of ${counted(value.length)} characters was cut short`);
  }
  function container(value) {
    const isList = Array.isArray(value) || value instanceof Set;
    const size = isList || value instanceof Map ? value.size ?? value.length : Object.keys(value).length;
    if (within.includes(value)) return abridged('[circular]', 'holds itself');
    if (within.length && (size > parts || within.length > DEEPEST)) {
      return abridged(`[${isList ? 'list' : 'mapping'} of ${counted(size)} items]`, 'was too large to keep');
    }
    parts -= size;
    within.push(value);
    const entries = () => (value instanceof Map ? [...value] : Object.entries(value)).filter(([, item]) => item !== undefined);
    const copy = isList ? Array.from(value, plain) : Object.fromEntries(entries().map(([key, item]) => [key, plain(item)]));
    within.pop();
    return copy;
  }
  function plain(value) {
    if (typeof value === 'string') return text(value);
    if (typeof value === 'bigint') return Number(value);
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null) return value ?? null;
    if (value instanceof Date) return value.toJSON();
    if (value instanceof RegExp || value instanceof Error) return text(String(value));
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
      return abridged(`[${value.constructor.name} of ${counted(value.byteLength)} bytes]`, 'is binary, and was not kept');
    }
    return value.constructor?.name === 'NativeImage' ? abridged('[NativeImage]', 'is an image, and was not kept') : container(value);
  }
  return plain(whole);
};
