// The text that a picture of the page could show, with that of its fields, open shadow roots and frames of its origin.
() => {
  const textsOf = (root) =>
    [...root.querySelectorAll('*')].flatMap((element) => [
      element.parentNode === root ? element.innerText : '',
      element.matches('textarea, input:not([type=password], [type=hidden])') ? element.value : '',
      ...[element.shadowRoot, element.contentDocument].filter(Boolean).flatMap(textsOf),
    ]);
  return textsOf(document).filter(Boolean).join('\n');
}
