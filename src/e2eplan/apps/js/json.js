// A value of the app's as JSON text, or undefined.
(value) => JSON.stringify(value, (_key, item) => {
  if (item instanceof Map) return Object.fromEntries(item);
  if (item instanceof Set) return [...item];
  return typeof item === 'bigint' ? Number(item) : item;
});
