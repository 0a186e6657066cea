// Runs in the pages of a web app.

function allowNotifications() {
  if (!window.Notification) return;
  Object.defineProperty(Notification, 'permission', { value: 'granted' });
  Notification.requestPermission = async (callback) => { callback?.('granted'); return 'granted'; };
}

/** What a page has stored that Playwright's storage state does not keep. */
async function uncarried() {
  const found = new Set();
  const result = (/** @type {IDBRequest} */ request) => new Promise((resolve, reject) => {
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject });
  });
  const seen = new Set();
  const look = (/** @type {any} */ value) => {
    if (typeof value !== 'object' || !value || seen.has(value) || ArrayBuffer.isView(value)) return;
    seen.add(value);
    const kind = value.constructor?.name ?? '';
    if (/^(Blob|File|CryptoKey|FileSystem\w+Handle)$/.test(kind)) found.add(`each ${kind} in IndexedDB`);
    else for (const item of value instanceof Map || value instanceof Set ? value.values() : Object.values(value)) look(item);
  };
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    for (const store of database.objectStoreNames) look(await result(database.transaction(store).objectStore(store).getAll()));
    database.close();
  }
  if ((await globalThis.caches?.keys())?.length) found.add('Cache Storage');
  if ((await navigator.serviceWorker?.getRegistrations())?.length) found.add('its service worker');
  const files = await navigator.storage?.getDirectory();
  if (files && !(await files.keys().next()).done) found.add('its private file system');
  return [...found];
}

module.exports = { allowNotifications, uncarried };
