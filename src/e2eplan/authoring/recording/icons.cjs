// For a snapshot: what tells one icon button from the others.

/** The name of the icon that an element shows, and a selector by that icon. Of its marks, the rarest in the page is
 * taken, as the others are those of every icon. @param {Element} element */
function iconOf(element) {
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const ICONS = 'i, svg, img, use, [class*="icon" i]:empty';
  const marks = [...(element.matches(ICONS) ? [element] : []), ...element.querySelectorAll(ICONS)].slice(0, 4).flatMap((icon) => [
    ...[...icon.attributes].filter(({ name, value }) => /^(data-(icon|lucide|testid)|href|src)$/.test(name) && /^[\w#./:-]{1,60}$/.test(value))
      .map(({ name, value }) => [value, `[${name}="${value}"]`]),
    ...[...icon.classList].filter((name) => /^[a-z]\w*-[\w-]+$/i.test(name) && !/\d{3}|--|__/.test(name)).map((name) => [name, `.${name}`]),
  ].map(([name, css]) => ({ name, css: icon === element ? css : `${element.localName}:has(${css})`, count: root.querySelectorAll(css).length })));
  return marks.sort((one, other) => one.count - other.count)[0] ?? null;
}

module.exports = { iconOf };
