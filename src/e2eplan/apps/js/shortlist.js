// On a large page, the XPaths of the places where an element with this name could be; null if that is no short list.
// Working out an accessible name searches the whole page for labels, so doing it for each of 20,000 buttons takes minutes.
(candidates, name) => {
  const bare = (text) => text.replace(/[\s\u200b\u00ad]/g, '');
  const wanted = bare(name);
  const labelled = new Set([...document.querySelectorAll('label')].map((label) => label.control));
  const namedFromOutside = (element) => labelled.has(element) || element.hasAttribute('aria-labelledby');
  const isPlain = (element) => element.matches('a, b, button, div, em, i, li, p, span, strong, td, th, tr')
    && !element.matches('[aria-label], [aria-hidden], [aria-owns], [title]') && !namedFromOutside(element);
  // Text that shows inside an element is part of its name, unless something else names it.
  const holdsOtherText = (element) => isPlain(element) && [...element.childNodes].some((node) => {
    if (node.nodeType === Node.TEXT_NODE) return !wanted.includes(bare(node.data));
    return node.nodeType === Node.ELEMENT_NODE && !node.role && holdsOtherText(node) && node.checkVisibility({ visibilityProperty: true });
  });
  function cannotBeIt(element) {
    if (namedFromOutside(element)) return false;
    return element.ariaLabel?.trim() ? bare(element.ariaLabel) !== wanted : holdsOtherText(element);
  }
  const pathOf = (element) => (element.parentElement
    ? `${pathOf(element.parentElement)}/*[${[...element.parentElement.children].indexOf(element) + 1}]` : '/*');

  if ([...document.querySelectorAll('*')].some((element) => element.shadowRoot)) return null; // XPath cannot enter one
  const left = [...document.querySelectorAll(candidates)].filter((element) => !cannotBeIt(element));
  const places = new Set(left.map((element) => element.parentElement));
  return places.size <= 500 && !places.has(null) ? [...places].map(pathOf) : null;
};
