// Puts values into JSON, and follows which parts of an object the suite looks at after it has read that from the app.
const { journal } = require('./journal.cjs');

/** @typedef {{ read: number, format?: string, keys: (string | number)[] }} Origin */

/** What each of Playwright's objects stands for. @type {WeakMap<object, any>} */
const subjects = new WeakMap();
/** @type {WeakMap<object, Origin & { value: any }>} */
const origins = new WeakMap();
/** The readings that the suite has changed, which no longer tell what the app gave. @type {Set<number>} */
const edited = new Set();
let isQuiet = false;

const isData = (/** @type {any} */ value) => Array.isArray(value) || (Boolean(value) && Object.getPrototypeOf(value) === Object.prototype);

/** What JSON lacks becomes an object with one key that starts with `$`. @param {any} value @returns {any} */
function plain(value, depth = 0) {
  if (value === undefined) return { $undefined: true };
  if (typeof value === 'function') return { $function: String(value) };
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (value instanceof RegExp) return { $pattern: [value.source, value.flags] };
  if (subjects.get(value)?.chain) return { $locator: subjects.get(value).chain };
  if (Buffer.isBuffer(value)) return { $bytes: value.toString('base64') };
  if (!isData(value) || depth > 50) return { $other: value.constructor?.name ?? 'object' };
  if (Array.isArray(value)) return [...value].map((item) => plain(item, depth + 1));
  return Object.fromEntries(Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, plain(item, depth + 1)]])));
}

/** The same value, which notes each look at one of its parts. @param {any} value @param {Origin} origin @returns {any} */
function followed(value, origin) {
  if (!isData(value)) return value;
  /** @type {Map<string, any>} */
  const parts = new Map();
  /** @param {Function} trap @param {(string | number)[]} keys @param {object} seen */
  const note = (trap, keys, seen) => isQuiet || edited.has(origin.read) || journal.end(journal.begin('part', trap), { origin: { ...origin, keys }, ...seen });
  const keysTo = (/** @type {string} */ key) => [...origin.keys, Array.isArray(value) && /^\d+$/.test(key) ? Number(key) : key];
  const proxy = new Proxy(value, {
    get: function get(_, key) {
      const part = value[key];
      if (typeof key === 'symbol' || typeof part === 'function' || key === 'then' || key === 'toJSON') return part;
      if (Array.isArray(value) && key === 'length') note(get, origin.keys, { measure: 'length', value: part });
      else note(get, keysTo(key), isData(part) ? { measure: 'exists', value: true } : { value: plain(part) });
      if (isData(part) && origins.get(parts.get(key))?.value !== part) parts.set(key, followed(part, { ...origin, keys: keysTo(key) }));
      return isData(part) ? parts.get(key) : part;
    },
    set: (_, key, part) => Boolean(edited.add(origin.read)) && Reflect.set(value, key, part),
    deleteProperty: (_, key) => Boolean(edited.add(origin.read)) && Reflect.deleteProperty(value, key),
    has: function has(_, key) {
      if (typeof key === 'string' && !Array.isArray(value)) note(has, keysTo(key), { measure: 'exists', value: key in value });
      return key in value;
    },
    ownKeys: function ownKeys() {
      note(ownKeys, origin.keys, { measure: 'length', value: Object.keys(value).length });
      return Reflect.ownKeys(value);
    },
  });
  origins.set(proxy, { ...origin, value });
  return proxy;
}

/** Runs code whose looks at followed objects are not the suite's. @param {() => any} body */
function quietly(body) {
  const before = isQuiet;
  isQuiet = true;
  try {
    return body();
  } finally {
    isQuiet = before;
  }
}

/** A value as an assertion got it, with its origin if it is a followed object. @param {any} actual */
function asserted(actual) {
  const { value, ...origin } = origins.get(actual) ?? { value: actual };
  return { value: plain(value), ...origins.has(actual) && { origin } };
}

module.exports = { asserted, followed, plain, quietly, subjects };
