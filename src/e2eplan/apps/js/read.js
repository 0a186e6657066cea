// What the element probes read of each element.
(elements, reading, whyUnseen) => {
  const TYPED_INTO = 'textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=file], [type=range], [type=color], [type=image])';
  const childrenOf = (node) => {
    const assigned = node.assignedNodes?.({ flatten: true });
    return assigned?.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  };
  // The text that a person sees: hidden children are left out, and blocks are set apart.
  function textOf(node, top = node) {
    const { display, visibility } = getComputedStyle(node);
    if (display === 'none' && node !== top) return '';
    if (node === top && node.matches(TYPED_INTO)) return node.value;
    if (node.localName === 'input' && ['button', 'submit', 'reset'].includes(node.type)) return node.value;
    const shows = visibility === 'visible' || getComputedStyle(top).visibility !== 'visible';
    const folded = node.localName === 'details' && !node.open;
    const text = childrenOf(node).filter((child) => !folded || child.localName === 'summary').map((child) => {
      if (child.nodeType === Node.ELEMENT_NODE) return textOf(child, top);
      return child.nodeType === Node.TEXT_NODE && shows ? child.data : '';
    }).join('');
    return node.localName !== 'br' && /^(inline|contents|ruby)/.test(display) ? text : ` ${text} `;
  }
  function isVisible(node) {
    let measured = node;
    if (node.nodeType === Node.ELEMENT_NODE) {
      const { display, visibility } = getComputedStyle(node);
      if (display === 'contents') return childrenOf(node).some(isVisible);
      if (visibility !== 'visible' || !node.checkVisibility()) return false;
    } else {
      measured = new Range();
      measured.selectNode(node);
    }
    const { width, height } = measured.getBoundingClientRect();
    return width > 0 && height > 0;
  }
  // A wrapper has no size if all that it holds is positioned, as the container of toasts is.
  function holdsWhatShows(element) {
    if (getComputedStyle(element).display === 'none') return false;
    return childrenOf(element).filter((child) => child.nodeType === Node.ELEMENT_NODE).some((child) => {
      if (!isVisible(child)) return holdsWhatShows(child);
      const pictures = 'img, svg, canvas, video, iframe';
      return Boolean(readers.text(child) || child.matches(pictures) || child.querySelector(pictures)) && whyUnseen(child) === '';
    });
  }
  // A web component passes its `disabled` on to a control of its own, which `:disabled` does not tell.
  const isDisabledComponent = (element) => element.localName.includes('-')
    && (typeof element.disabled === 'boolean' ? element.disabled : element.matches('[disabled]:not([disabled=false])'));
  // As in Playwright, a part of a button, a check box or a label stands for that control.
  function control(element) {
    if (element.matches('a, input, textarea, select, option, optgroup') || element.isContentEditable) return element;
    return element.closest('button, [role=button], [role=checkbox], [role=radio]') ?? element.closest('label')?.control ?? element;
  }
  function isAriaDisabled(element) {
    const said = element.ariaDisabled?.toLowerCase();
    const outer = element.parentElement ?? element.getRootNode().host;
    return said === 'true' || (said !== 'false' && Boolean(outer) && isAriaDisabled(outer));
  }
  const readers = {
    count: () => true,
    visible: isVisible,
    unhidden: (element) => isVisible(element) || holdsWhatShows(element),
    showing: (element) => (isVisible(element) ? whyUnseen(element) : 'not visible'),
    text: (element) => textOf(element).replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim(),
    enabled: (element) => !control(element).matches(':disabled') && !isAriaDisabled(control(element)) && !isDisabledComponent(element),
    tick(element) {
      const box = control(element);
      if (box.type === 'checkbox' && box.indeterminate) return 'mixed';
      if (['checkbox', 'radio'].includes(box.type)) return box.checked ? 'on' : 'off';
      const checkable = box.ariaChecked !== null || /^(switch|(menuitem)?(checkbox|radio))$/.test(box.role);
      return checkable ? { true: 'on', mixed: 'mixed' }[box.ariaChecked?.toLowerCase()] ?? 'off' : null;
    },
    checked: (element) => readers.tick(element) && readers.tick(element) === 'on',
    focused: (element) => element.getRootNode().activeElement === element,
    value(element) {
      const field = 'value' in element ? element : control(element);
      if (field.localName === 'select' && field.multiple) return [...field.selectedOptions].map(({ value }) => value);
      if (field.isContentEditable) return field.innerText;
      return field.value === undefined || field.localName === 'li' ? null : String(field.value);
    },
    attributes: (element) => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    style(element) {
      const style = getComputedStyle(element);
      const shorthands = ['margin', 'padding', 'border', 'border-radius', 'border-color', 'background', 'overflow', 'gap'];
      const own = [...element.computedStyleMap().keys()].filter((name) => name.startsWith('--'));
      return Object.fromEntries([...style, ...shorthands, ...own].map((name) => [name, style.getPropertyValue(name)]));
    },
    box(element) {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.getClientRects().length ? { x, y, width, height } : null;
    },
    sketch(element) {
      const tag = element.cloneNode(false).outerHTML.replace(/<\/[^<]*>$/, '');
      const cut = (text, width) => (text.length > width ? `${text.slice(0, width)}…` : text);
      return `${cut(tag, 120)} ${cut(element.type === 'password' ? '' : readers.text(element), 60)}${isVisible(element) ? '' : ' (hidden)'}`;
    },
  };
  return elements.map((element) => readers[reading](element));
};
