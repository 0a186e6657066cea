// Runs in Electron's main process. Lists the windows and views, tells when they change, and moves them.
(require, { report }) => {
  const electron = require('electron');
  const { app } = electron;

  // A view's own bounds and visibility are relative to its parent view.
  function viewsOf(view, parent = { bounds: { x: 0, y: 0 }, visible: true }) {
    const own = view.getBounds();
    const bounds = { ...own, x: parent.bounds.x + own.x, y: parent.bounds.y + own.y };
    const facts = { contents: view.webContents, bounds, visible: parent.visible && (view.getVisible?.() ?? true) };
    return [facts, ...view.children.flatMap((child) => viewsOf(child, facts))];
  }
  function windows() {
    const listed = [];
    const add = (contents, facts) => listed.push({
      id: contents?.id ?? null, title: contents?.getTitle(), url: contents?.getURL() ?? '', kind: 'view', parent: null,
      visible: false, focused: Boolean(contents?.isFocused()), modal: false, bounds: null, content_bounds: null, ...facts,
    });
    const alive = (contents) => contents && !contents.isDestroyed() && !listed.some(({ id }) => id === contents.id);
    for (const window of electron.BaseWindow.getAllWindows().sort((a, b) => a.id - b.id)) {
      if (window.isDestroyed() || window.webContents?.isDestroyed()) continue;
      const title = window.getTitle();
      add(window.webContents, {
        title, kind: 'window', parent: window.getParentWindow()?.getTitle() ?? null, visible: window.isVisible(),
        focused: window.isFocused(), modal: window.isModal(), bounds: window.getBounds(),
        content_bounds: window.getContentBounds(),
      });
      for (const { contents, bounds, visible } of viewsOf(window.contentView)) {
        if (alive(contents)) add(contents, { parent: title, visible: visible && window.isVisible(), bounds });
      }
    }
    for (const contents of electron.webContents.getAllWebContents().filter(alive).sort((a, b) => a.id - b.id)) {
      const host = listed.find(({ id }) => id === contents.hostWebContents?.id);
      if (host) add(contents, { kind: 'webview', parent: host.title, visible: host.visible });
      else if (contents.getType() !== 'remote') add(contents, {}); // `remote` is DevTools
    }
    return listed;
  }
  function owner(id) {
    const contents = electron.webContents.fromId(id);
    const holds = (window) => viewsOf(window.contentView).some((view) => view.contents === contents);
    return electron.BrowserWindow.fromWebContents(contents) ?? electron.BaseWindow.getAllWindows().find(holds);
  }

  // The modal window that takes the input meant for this one, if any. It may have a modal of its own.
  function modalOver(window) {
    const modal = window?.getChildWindows().findLast((child) => !child.isDestroyed() && child.isModal() && child.isVisible());
    return modal && (modalOver(modal) ?? modal);
  }
  function describeModal(modal) {
    if (!modal) return null;
    const contents = modal.webContents ?? viewsOf(modal.contentView).find((view) => view.contents)?.contents;
    return { title: modal.getTitle(), id: contents?.id ?? null };
  }

  let telling = null;
  const tellWindows = () => {
    telling ??= setImmediate(() => { telling = null; report('windows', { windows: windows() }); });
  };
  app.on('browser-window-created', (_event, window) => {
    for (const name of ['show', 'hide', 'closed', 'focus', 'resize', 'maximize', 'restore']) window.on(name, tellWindows);
  });
  app.on('web-contents-created', (_event, contents) => {
    for (const name of ['did-navigate', 'dom-ready', 'page-title-updated', 'destroyed']) contents.on(name, tellWindows);
  });

  return {
    windows,
    owner,
    modalOver,
    describeModal,
    modalOverPage: (id) => describeModal(electron.webContents.fromId(id) && modalOver(owner(id))),
    idOf: (target) => electron.webContents.fromDevToolsTargetId(target)?.id ?? null,
    focus: (id) => { owner(id).focus(); electron.webContents.fromId(id).focus(); },
    close: (id) => { const window = owner(id); setImmediate(() => window.close()); },
    resize: (id, width, height) => owner(id).setSize(width, height),
    draw: (id) => electron.webContents.fromId(id).capturePage({ x: 0, y: 0, width: 1, height: 1 }, { stayHidden: true }).then(() => {}),
  };
};
