// What the element probes read of each element.
(elements, reading) => {
  const childrenOf = (node) => {
    const assigned = node.assignedNodes?.({ flatten: true });
    return assigned?.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  };
  // The text that a person sees: hidden children are left out, and blocks are set apart.
  function textOf(node, top) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE) return '';
    const { display } = getComputedStyle(node);
    if (display === 'none' && !top) return '';
    if (node.localName === 'textarea' && top) return node.value;
    if (node.localName === 'input' && ['button', 'submit', 'reset'].includes(node.type)) return node.value;
    const text = childrenOf(node).map((child) => textOf(child, false)).join('');
    return node.localName !== 'br' && /^(inline|contents|ruby)/.test(display) ? text : ` ${text} `;
  }
  function isVisible(element) {
    const style = getComputedStyle(element);
    if (style.display === 'contents') return [...element.children].some(isVisible) || textOf(element, true).trim() !== '';
    const { width, height } = element.getBoundingClientRect();
    return style.visibility === 'visible' && width > 0 && height > 0 && (element.checkVisibility?.() ?? true);
  }
  const control = (element) => (element.localName === 'label' && element.control) || element;
  const readers = {
    count: () => true,
    visible: isVisible,
    text: (element) => textOf(element, true).replace(/\u200b/g, '').replace(/\s+/g, ' ').trim(),
    enabled: (element) => !control(element).matches(':disabled') && !element.closest('button:disabled')
      && element.closest('[aria-disabled]')?.getAttribute('aria-disabled') !== 'true',
    checked(element) {
      const box = control(element);
      if (['checkbox', 'radio'].includes(box.type)) return box.checked;
      return box.hasAttribute('aria-checked') ? box.getAttribute('aria-checked') === 'true' : null;
    },
    focused: (element) => element.getRootNode().activeElement === element,
    value(element) {
      const field = control(element);
      if (field.localName === 'select' && field.multiple) return [...field.selectedOptions].map(({ value }) => value);
      if (field.isContentEditable) return field.innerText;
      return field.value === undefined ? null : String(field.value);
    },
    attributes: (element) => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    style(element) {
      const style = getComputedStyle(element);
      const shorthands = ['margin', 'padding', 'border', 'border-radius', 'border-color', 'background', 'overflow', 'gap'];
      const own = [...(element.computedStyleMap?.().keys() ?? [])].filter((name) => name.startsWith('--'));
      return Object.fromEntries([...style, ...shorthands, ...own].map((name) => [name, style.getPropertyValue(name)]));
    },
    box(element) {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.getClientRects().length ? { x, y, width, height } : null;
    },
    sketch(element) {
      const tag = element.cloneNode(false).outerHTML.replace(/<\/[^<]*>$/, '');
      const cut = (text, width) => (text.length > width ? `${text.slice(0, width)}…` : text);
      return `${cut(tag, 120)} ${cut(readers.text(element), 60)}${isVisible(element) ? '' : ' (hidden)'}`;
    },
  };
  return elements.map((element) => readers[reading](element));
};
