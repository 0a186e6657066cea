// Runs in Electron's main process. Replaces Tray, whose icon would appear on the user's desktop.
(require, { report, findItem, itemsOf, demand }) => {
  const electron = require('electron');
  const { EventEmitter } = require('node:events');
  const trays = new Map(); // each that is not destroyed, oldest first, with what the app has set
  const bounds = () => ({ x: 0, y: 0, width: 0, height: 0 }); // as on Linux

  function stateOf(tray) {
    if (!trays.has(tray)) throw new Error('Tray is destroyed');
    return trays.get(tray);
  }
  const binding = process._linkedBinding('electron_browser_tray');
  const isMac = process.platform === 'darwin';
  const checksGuid = process.platform === 'win32' || 'getGUID' in binding.Tray.prototype;
  const isAnything = () => true;
  const isText = (value) => typeof value === 'string';
  const isObject = (value) => Object(value) === value;
  const isMenu = (value) => value instanceof electron.Menu;
  const isPoint = (value) => typeof value?.x === 'number' && typeof value.y === 'number';
  function checkImage(given) {
    const [image] = demand(given, isAnything);
    if (image === null || (isText(image) && electron.nativeImage.createFromPath(image).isEmpty())) {
      throw new Error(`Failed to load image from path '${image ?? ''}'`);
    }
    if (!isText(image) && !image?.toPNG) throw new Error('Argument must be a file path or a NativeImage');
  }
  function checkTitleOptions(options) {
    if (!isObject(options)) throw new TypeError('setTitle options must be an object');
    if ('fontType' in options && !['monospaced', 'monospacedDigit'].includes(options.fontType)) {
      throw new TypeError("fontType must be one of 'monospaced' or 'monospacedDigit'");
    }
  }
  class Tray extends EventEmitter {
    constructor(...given) {
      super();
      if (!electron.app.isReady()) throw new Error('Cannot create Tray before app is ready');
      const [, guid = null] = given;
      if (checksGuid && given.length > 1 && !(isText(guid) && /^\{?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}?$/i.test(guid))) {
        throw new Error('Invalid GUID format - GUID must be a string');
      }
      checkImage(given);
      trays.set(this, { tooltip: '', title: '', menu: null, popup: null, ignoresDoubleClicks: false, guid });
    }

    destroy() { trays.delete(this); }
    isDestroyed() { return !trays.has(this); }
    setImage(...given) { stateOf(this); checkImage(given); }
    setPressedImage(...given) { stateOf(this); checkImage(given); }
    setToolTip(...given) { [stateOf(this).tooltip] = demand(given, isText); }
    setTitle(...given) {
      const [title, options] = demand(given, isText);
      if (isMac && given.length > 1) checkTitleOptions(options);
      stateOf(this).title = title;
    }
    getTitle() { const { title } = stateOf(this); return isMac ? title : ''; }
    setIgnoreDoubleClickEvents(...given) { stateOf(this).ignoresDoubleClicks = Boolean(demand(given, isAnything)[0]); }
    getIgnoreDoubleClickEvents() { return stateOf(this).ignoresDoubleClicks && isMac; }
    displayBalloon(...given) {
      const [options] = demand(given, isObject);
      stateOf(this);
      if (!isText(options.title) || !isText(options.content)) throw new Error("'title' and 'content' must be defined");
      if ('icon' in options) checkImage([options.icon]);
      report('notification', { title: options.title, body: options.content });
    }
    removeBalloon() { stateOf(this); }
    focus() { stateOf(this); }
    setContextMenu(...given) {
      const [menu] = demand(given, isAnything);
      const state = stateOf(this);
      if (menu !== null && !isMenu(menu)) throw new TypeError('Must pass Menu or null');
      state.menu = menu;
    }
    popUpContextMenu(...given) {
      const state = stateOf(this);
      const hasMenu = isMenu(given[0]);
      demand(given, ...(hasMenu ? [isMenu, isPoint] : [isPoint]).slice(0, given.length));
      state.popup = hasMenu ? given[0] : state.menu;
    }
    closeContextMenu() { stateOf(this).popup = null; }
    getBounds() { stateOf(this); return bounds(); }
    getGUID() { return stateOf(this).guid; }
  }
  binding.Tray = Tray;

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
