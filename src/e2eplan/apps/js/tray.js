// Runs in Electron's main process. Replaces Tray, whose icon would appear on the user's desktop.
(require, { report, findItem }) => {
  const electron = require('electron');
  const { EventEmitter } = require('node:events');
  const trays = new Map(); // each that is not destroyed, oldest first, with what the app has set
  const bounds = () => ({ x: 0, y: 0, width: 0, height: 0 }); // as on Linux

  function stateOf(tray) {
    if (!trays.has(tray)) throw new Error('Tray is destroyed');
    return trays.get(tray);
  }
  function checkImage(image) {
    if (typeof image === 'string' ? electron.nativeImage.createFromPath(image).isEmpty() : !image?.toPNG) {
      throw new Error(`Failed to load image from path '${image}'`);
    }
  }
  class Tray extends EventEmitter {
    constructor(image, guid = null) {
      super();
      if (!electron.app.isReady()) throw new Error('Cannot create Tray before app is ready');
      checkImage(image);
      trays.set(this, { tooltip: '', title: '', menu: null, popup: null, ignoresDoubleClicks: false, guid });
    }

    destroy() { trays.delete(this); }
    isDestroyed() { return !trays.has(this); }
    setImage(image) { stateOf(this); checkImage(image); }
    setPressedImage(image) { this.setImage(image); }
    setToolTip(tooltip) { stateOf(this).tooltip = tooltip; }
    setTitle(title) { stateOf(this).title = title; }
    getTitle() { return stateOf(this).title; }
    setIgnoreDoubleClickEvents(ignore) { stateOf(this).ignoresDoubleClicks = ignore; }
    getIgnoreDoubleClickEvents() { return stateOf(this).ignoresDoubleClicks; }
    displayBalloon({ title, content }) { stateOf(this); report('notification', { title, body: content }); }
    removeBalloon() { stateOf(this); }
    focus() { stateOf(this); }
    setContextMenu(menu) { stateOf(this).menu = menu; }
    popUpContextMenu(menu) { stateOf(this).popup = menu?.items ? menu : stateOf(this).menu; }
    closeContextMenu() { stateOf(this).popup = null; }
    getBounds() { stateOf(this); return bounds(); }
    getGUID() { return stateOf(this).guid; }
  }
  process._linkedBinding('electron_browser_tray').Tray = Tray;

  const itemsOf = (menu) => (menu?.items ?? []).filter((item) => item.visible && item.label).map((item) => ({
    label: item.label.replace(/&(.)/g, '$1'), enabled: item.enabled, checked: item.checked, items: itemsOf(item.submenu),
  }));
  // Outside our call, so that what the app's handler throws is uncaught, as after a real click.
  const inATurn = (act) => new Promise((resolve) => { setImmediate(() => { resolve(null); act(); }); });
  const noKeys = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false, triggeredByAccelerator: false };

  async function useTray(labels, nth) {
    if (nth === null && trays.size > 1) return { icons: trays.size };
    const [tray, state] = [...trays].at(nth ?? 0) ?? [];
    if (!tray) return { icons: trays.size };
    if (!labels.length) return inATurn(() => tray.emit('click', noKeys, bounds(), { x: 0, y: 0 }));
    // Some apps make their menu only when it is asked for.
    if (!state.popup && !state.menu) await inATurn(() => tray.emit('right-click', noKeys, bounds()));
    const menu = state.popup ?? state.menu;
    menu?.emit('menu-will-show', {});
    const { item, ...problem } = findItem(menu, labels);
    state.popup = item ? null : state.popup;
    setImmediate(() => setImmediate(() => menu?.emit('menu-will-close', {})));
    if (!item) return problem;
    return inATurn(() => item.click(noKeys, electron.BaseWindow.getFocusedWindow() ?? undefined, electron.webContents.getFocusedWebContents()));
  }

  return {
    useTray,
    trays: () => [...trays.values()].map(({ tooltip, title, menu, popup }) => ({ tooltip, title, items: itemsOf(popup ?? menu) })),
  };
};
