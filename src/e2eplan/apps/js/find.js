// Finds a target from inside the page: for recordings, and for reads by test id. Actions use Playwright's locators.
// With `start`, it answers for `slots.js`, from that element.
(target, attribute, isVisible, start) => {
  const squeeze = (text) => text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
  const fits = (match, text, same = (wanted) => squeeze(text) === squeeze(wanted)) => (
    match.matches === undefined ? same(match.equals) : new RegExp(match.matches, match.flags).test(text));
  const attributeFits = (name) => (element, match) => element.hasAttribute(name)
    && fits(match, element.getAttribute(name), (wanted) => element.getAttribute(name) === wanted);
  // In Playwright's order: a tree's own elements, then those of the shadow roots in it.
  const below = (root) => {
    const own = [...root.querySelectorAll('*')];
    return own.concat(...[root, ...own].filter((host) => host.shadowRoot).map((host) => below(host.shadowRoot)));
  };
  const upFrom = (element) => (element ? [element, ...upFrom(element.parentElement ?? element.getRootNode().host)] : []);
  const isCode = (node) => node.matches?.('head, head *, script, noscript, style');
  const isInputButton = (node) => node.matches?.('input:is([type=button], [type=submit], [type=reset])');
  const partsOf = (node) => [...node.childNodes, ...(node.shadowRoot ? [node.shadowRoot] : [])];
  // As the page shows them: each slot gives way to what is put into it.
  const shownPartsOf = (node) => (node.assignedNodes ? [node] : [...(node.shadowRoot ?? node).childNodes])
    .flatMap((part) => part.assignedNodes?.({ flatten: true }) ?? [part]);
  const textBy = (parts) => function text(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (isInputButton(node)) return node.value;
    return isCode(node) ? '' : parts(node).map(text).join('');
  };
  const [textOf, shownTextOf] = [textBy(partsOf), textBy(shownPartsOf)];
  const isSmallestWith = (match, parts, text) => (element) => !isCode(element) && fits(match, text(element))
    && !parts(element).some((part) => part.children && fits(match, text(part)));
  const shownBelow = (node) => shownPartsOf(node).filter((part) => part.children).flatMap((part) => [part, ...shownBelow(part)]);
  // What has the text only by way of a slot. If text is all that is asked for, a component that has it stands for its parts.
  function bySlottedText(root, match, alone) {
    const own = alone && root !== document ? [root] : [];
    const inside = [...own, ...below(root)];
    if (!inside.some((element) => element.localName === 'slot')) return [];
    const found = new Set(alone ? inside.filter(isSmallestWith(match, partsOf, textOf)) : []);
    return [...own, ...shownBelow(root)].filter(isSmallestWith(match, shownPartsOf, shownTextOf))
      .filter((element) => !upFrom(element).some((outer) => found.has(outer)));
  }

  const named = ':is([aria-label], [aria-labelledby])';
  const outermost = ':not(:is(article, aside, main, nav, section) *)';
  const field = 'input:is(:not([type]), [type=text], [type=email], [type=url], [type=tel], [type=password])';
  const listBox = 'select:is([multiple], [size]:not([size="0"], [size="1"]))';
  const gridCell = ':is([role=grid], [role=treegrid]) td';
  const implied = {
    button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
    textbox: `textarea, ${field}:not([list])`, searchbox: 'input[type=search]:not([list])',
    combobox: `select:not(${listBox}), :is(${field}, input[type=search])[list]`, listbox: listBox, option: 'option',
    checkbox: 'input[type=checkbox]', radio: 'input[type=radio]', slider: 'input[type=range]', spinbutton: 'input[type=number]',
    link: ':is(a, area)[href]', heading: 'h1, h2, h3, h4, h5, h6', paragraph: 'p', separator: 'hr', img: 'img:not([alt=""]), svg',
    status: 'output', progressbar: 'progress', list: 'ul, ol, menu', listitem: 'li', group: 'fieldset, details, optgroup',
    row: 'tr', rowgroup: 'thead, tbody, tfoot', cell: `td:not(${gridCell})`, gridcell: gridCell,
    columnheader: 'th:not([scope^=row])', rowheader: 'th[scope^=row]', term: 'dt, dfn', definition: 'dd',
    navigation: 'nav', complementary: 'aside', banner: `header${outermost}`, contentinfo: `footer${outermost}`,
    region: `section${named}`, form: `form${named}`, emphasis: 'em', insertion: 'ins', deletion: 'del',
  };
  // The other roles that HTML implies, such as `dialog` and `table`, are named as their element is.
  const hasRole = (element, role) => (element.role ? element.role.toLowerCase().split(' ')[0] === role
    : element.matches(implied[role] ?? role));
  const exposed = (element) => (element.closest('select') ?? element).checkVisibility({ visibilityProperty: true })
    && upFrom(element).every((outer) => outer.ariaHidden !== 'true');

  function labelsOf(element, read) {
    const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    const labels = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
    if (!labels.length && element.ariaLabel?.trim()) return [element.ariaLabel];
    return (labels.length ? labels : [...element.labels ?? []]).map(read);
  }
  function spoken(node) {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : contentOf(node);
    const { display } = getComputedStyle(node);
    if (display === 'none' || node.ariaHidden === 'true') return '';
    const text = node.ariaLabel || node.alt || contentOf(node);
    return display === 'inline' && node.localName !== 'br' ? text : ` ${text} `;
  }
  const contentOf = (node) => (isInputButton(node) ? node.value : shownPartsOf(node).map(spoken).join(''));
  const nameOf = (element) => [labelsOf(element, contentOf).join(' '), element.alt, contentOf(element), element.title, element.placeholder]
    .map((name) => squeeze(name ?? '')).find(Boolean) ?? '';

  const isInShadow = (element) => element.getRootNode() !== document;
  const readingsOf = (element) => (isInShadow(element) || element.localName.includes('-') ? [textOf, shownTextOf] : [textOf]);
  const tests = {
    testid: attributeFits(attribute),
    placeholder: attributeFits('placeholder'),
    tooltip: attributeFits('title'),
    css: (element, selector) => element.matches(selector),
    role: (element, role, { visible }) => hasRole(element, role.toLowerCase()) && (visible === false || exposed(element)),
    name: (element, match) => fits(match, nameOf(element)),
    label: (element, match) => readingsOf(element).some((read) => labelsOf(element, read).some((label) => fits(match, label))),
    has_text: (element, match) => readingsOf(element).some((read) => {
      const text = read(element);
      return fits(match, text, (wanted) => squeeze(text).toLowerCase().includes(squeeze(wanted).toLowerCase()));
    }),
    text: (element, match, { slotted }) => slotted.has(element) || isSmallestWith(match, partsOf, textOf)(element),
    checked: (element, selector) => element.matches(selector),
    visible: (element, wanted) => isVisible(element) === wanted,
    has: (element, inner) => find(inner, element)?.length > 0,
  };
  function find(wanted, scope = document) {
    const roots = wanted.in ? find(wanted.in, scope) : [scope];
    if (!roots?.length) return null; // `in` must exist
    const keys = Object.keys(tests).filter((key) => wanted[key] !== undefined);
    // By `text` alone, Playwright also finds the element that it looks in.
    const byText = keys.filter((key) => !['has', 'has_text', 'visible'].includes(key)).join() === 'text';
    const within = (root) => (root !== document && byText ? [root, ...below(root)] : below(root));
    const slotted = new Set(wanted.text ? roots.flatMap((root) => bySlottedText(root, wanted.text, byText)) : []);
    const order = { ...wanted, slotted };
    const found = [...new Set([...roots.flatMap(within), ...slotted])]
      .filter((element) => keys.every((key) => tests[key](element, wanted[key], order)));
    return wanted.nth === undefined ? found : [found.at(wanted.nth)].filter(Boolean);
  }
  if (!start) return find(target);
  if (target.has_text) return tests.has_text(start, target.has_text) ? [start] : [];
  if (target.label) return below(start).filter((element) => isInShadow(element) && tests.label(element, target.label));
  return bySlottedText(start, target.text, target.alone);
};
