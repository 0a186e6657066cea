// A value of the app's as JSON text, or undefined.
(value) => JSON.stringify(value, (_key, item) => {
  if (item instanceof Map) return [...item.keys()].some((key) => Object(key) === key) ? [...item] : Object.fromEntries(item);
  if (item instanceof Set) return [...item];
  return typeof item === 'bigint' ? Number(item) : item;
});
