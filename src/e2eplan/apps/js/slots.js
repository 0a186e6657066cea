// A selector engine for Playwright, whose own search for text does not see what is put into a web component's slots.
(find) => ({
  queryAll: (root, body) => find(JSON.parse(decodeURIComponent(body)), null, null, root),
  query(root, body) { return this.queryAll(root, body)[0] ?? null; },
});
