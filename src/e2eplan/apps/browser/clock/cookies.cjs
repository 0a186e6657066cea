// Chromium ends a cookie by the real time. So a date that the app gives is moved, and the cookie lasts as long as was meant.

/** @param {any} cookie @param {string} key @param {number} by */
const moved = (cookie, key, by) => (cookie?.[key] ? { ...cookie, [key]: Math.max(Number(cookie[key]) + by, 1) } : cookie);

/** @param {() => number} ahead The milliseconds by which the clock is ahead of the real time. */
function clockPageCookies(ahead) {
  const { set, ...rest } = Object.getOwnPropertyDescriptor(globalThis.Document?.prototype ?? {}, 'cookie') ?? {};
  /** @param {string} whole @param {string} key @param {string} date */
  const onRealTime = (whole, key, date) => (Date.parse(date) > 1000 ? key + new Date(Date.parse(date) - ahead()).toUTCString() : whole);
  if (set) Object.defineProperty(Document.prototype, 'cookie', { ...rest, set(text) { set.call(this, `${text}`.replace(/(;\s*expires\s*=)([^;]*)/gi, onRealTime)); } });

  const store = Reflect.get(globalThis, 'CookieStore')?.prototype;
  const real = store?.set;
  if (real) store.set = function setOnRealTime(/** @type {unknown} */ first, /** @type {unknown[]} */ ...more) { return Reflect.apply(real, this, [moved(first, 'expires', -ahead()), ...more]); };
}

/** @param {Electron.Cookies} cookies @param {() => number} ahead */
function clockSessionCookies(cookies, ahead) {
  const { set, get } = cookies;
  cookies.set = (cookie) => set.call(cookies, moved(cookie, 'expirationDate', -ahead() / 1000));
  cookies.get = (filter) => get.call(cookies, filter).then((found) => found.map((cookie) => moved(cookie, 'expirationDate', ahead() / 1000)));
}

module.exports = { clockPageCookies, clockSessionCookies };
