// Finds a target from inside the page: for recordings, and for reads by test id. Actions use Playwright's locators.
(target, attribute) => {
  const squeeze = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
  const fits = (match, text, whole = true) => {
    if (match.matches !== undefined) return new RegExp(match.matches, match.flags).test(text ?? '');
    if (whole) return squeeze(text) === squeeze(match.equals);
    return squeeze(text).toLowerCase().includes(squeeze(match.equals).toLowerCase());
  };
  // In Playwright's order: a tree's own elements, then those of the shadow roots in it.
  const below = (root) => {
    const own = [...root.querySelectorAll('*')];
    return own.concat(...[root, ...own].filter((host) => host.shadowRoot).map((host) => below(host.shadowRoot)));
  };
  const shown = (element) => !element.closest('head, script, style, template');
  const implied = {
    button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
    link: 'a[href]', heading: 'h1, h2, h3, h4, h5, h6', dialog: 'dialog', status: 'output', progressbar: 'progress',
    textbox: 'textarea, input:is(:not([type]), [type=text], [type=email], [type=url], [type=tel], [type=password])',
    searchbox: 'input[type=search]', checkbox: 'input[type=checkbox]', radio: 'input[type=radio]',
    slider: 'input[type=range]', spinbutton: 'input[type=number]', combobox: 'select:not([multiple])', option: 'option',
    img: 'img:not([alt=""])', list: 'ul, ol, menu', listitem: 'li', table: 'table', row: 'tr', cell: 'td',
    main: 'main', navigation: 'nav', article: 'article', complementary: 'aside', paragraph: 'p', group: 'fieldset, details',
  };
  const hasRole = (element, role) => (element.hasAttribute('role')
    ? element.getAttribute('role').split(' ')[0] === role : Boolean(implied[role]) && element.matches(implied[role]));
  const exposed = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest('[aria-hidden=true]');
  const labelOf = (element) => element.getAttribute('aria-labelledby')?.split(' ')
    .map((id) => element.getRootNode().getElementById(id)?.textContent).join(' ')
    ?? element.getAttribute('aria-label') ?? element.labels?.[0]?.textContent;
  const nameOf = (element) => labelOf(element) ?? element.alt ?? (element.textContent || element.value || element.title);
  const tests = {
    testid: (element, match) => element.hasAttribute(attribute)
      && (match.matches ? fits(match, element.getAttribute(attribute)) : match.equals === element.getAttribute(attribute)),
    css: (element, selector) => element.matches(selector),
    role: (element, role) => hasRole(element, role) && exposed(element),
    name: (element, match) => fits(match, nameOf(element)),
    label: (element, match) => Boolean(labelOf(element)) && fits(match, labelOf(element)),
    placeholder: (element, match) => element.hasAttribute('placeholder') && fits(match, element.getAttribute('placeholder')),
    has_text: (element, match) => fits(match, element.textContent, false),
    text: (element, match) => shown(element) && fits(match, element.textContent)
      && ![...element.children].some((child) => fits(match, child.textContent)),
  };
  function find(wanted) {
    const roots = wanted.in ? find(wanted.in) : [document];
    if (!roots?.length) return null; // `in` must exist
    const keys = Object.keys(tests).filter((key) => wanted[key] !== undefined);
    const found = [...new Set(roots.flatMap(below))].filter((element) => keys.every((key) => tests[key](element, wanted[key])));
    return wanted.nth === undefined ? found : [found.at(wanted.nth)].filter(Boolean);
  }
  return find(target);
};
