// Runs in Electron's main process. Context menus are reported, and an item of any menu can be chosen.
(require, { report, plain, owner, modalOver, describeModal }) => {
  const electron = require('electron');

  const choices = (menu) => (menu?.items ?? []).filter((item) => item.visible && item.label);
  let popup = null;
  function closePopup() {
    const { menu, callback } = popup ?? {};
    popup = null;
    if (menu) setImmediate(() => { menu.emit('menu-will-close', {}); callback(); });
  }
  // The native halves of `popup` and `closePopup`.
  electron.Menu.prototype.popupAt = function popupAt(window, ...rest) {
    closePopup();
    popup = { menu: this, window, callback: rest.at(-1) };
    this.emit('menu-will-show', {});
    report('menu', { items: choices(this).map((item) => plain(item.label)) });
  };
  electron.Menu.prototype.closePopupAt = function closePopupAt(id) {
    if (popup?.menu === this && (id === -1 || id === popup.window.id)) closePopup();
  };

  // Off macOS each window has a menu bar of its own, and the app's menu is only what they start with.
  const bars = new WeakMap();
  for (const name of ['setMenu', 'removeMenu']) {
    const change = electron.BaseWindow.prototype[name];
    electron.BaseWindow.prototype[name] = function changeBar(...args) {
      bars.set(this, args[0]);
      return change.apply(this, args);
    };
  }

  function findItem(menu, [label, ...rest]) {
    const item = choices(menu).find((candidate) => plain(candidate.label) === label);
    if (!item) return { lacks: label, has: choices(menu).map((candidate) => plain(candidate.label)) };
    if (!item.enabled) return { disabled: label };
    if (!rest.length) return item.submenu ? { opens: label } : { item };
    item.submenu?.emit('menu-will-show', {}); // where apps bring its items up to date
    setImmediate(() => setImmediate(() => item.submenu?.emit('menu-will-close', {})));
    return findItem(item.submenu, rest);
  }
  function windowWithBar(id) {
    const focused = electron.BaseWindow.getFocusedWindow();
    return bars.get(focused) ? focused : owner(id);
  }
  // macOS's menu bar stays within reach, and so does one that the modal has too.
  function modalOverMenu(id) {
    if (popup || process.platform === 'darwin') return null;
    const window = windowWithBar(id);
    const modal = modalOver(window);
    return bars.get(modal) === bars.get(window) ? null : describeModal(modal);
  }
  const barOf = (window) => (process.platform === 'darwin' ? electron.Menu.getApplicationMenu() : bars.get(window));
  const itemsOf = (menu) => choices(menu).map((item) => ({
    label: plain(item.label), enabled: item.enabled, checked: item.checked, items: itemsOf(item.submenu),
  }));
  function chooseMenu(wanted, id) {
    const focused = electron.BaseWindow.getFocusedWindow();
    const window = popup?.window ?? windowWithBar(id);
    const { item, ...problem } = findItem(popup?.menu ?? barOf(window), wanted);
    if (!item) return problem;
    const contents = electron.webContents.getFocusedWebContents() ?? electron.webContents.fromId(id);
    // Outside our call, so that what the app's handler throws is uncaught, as after a real click.
    return new Promise((resolve) => setImmediate(() => {
      resolve(null);
      closePopup();
      item.click({}, process.platform === 'darwin' ? focused ?? window : window, contents);
    }));
  }

  return {
    findItem, itemsOf, chooseMenu, modalOverMenu, closePopup,
    popupItems: () => itemsOf(popup?.menu),
    barItems: (id) => itemsOf(barOf(id === null ? null : windowWithBar(id))),
  };
};
