// Lists the windows and views, tells when they change, and moves them.
'use strict';
const electron = require('electron');
const { seeNewWindows } = require('./private.cjs');
const { report } = require('./runner.cjs');
const { inSomeVersions } = require('./wrapping.cjs');

/** @typedef {{ contents?: Electron.WebContents, bounds: Electron.Rectangle, visible: boolean }} PlacedView */

/** @type {WeakSet<Electron.BaseWindow>} */
const frameless = new WeakSet();

/** @param {Electron.BaseWindow | Electron.View} holder @returns {Electron.WebContents | undefined} */
const contentsOf = (holder) => inSomeVersions(holder).webContents;

/** A view's own bounds and visibility are relative to its parent view. @param {Electron.View} view @param {PlacedView} [parent] @returns {PlacedView[]} */
function viewsOf(view, parent) {
  const own = inSomeVersions(view).getBounds();
  const bounds = { ...own, x: (parent?.bounds.x ?? 0) + own.x, y: (parent?.bounds.y ?? 0) + own.y };
  const placed = { contents: contentsOf(view), bounds, visible: (parent?.visible ?? true) && (inSomeVersions(view).getVisible?.() ?? true) };
  return [placed, ...view.children.flatMap((child) => viewsOf(child, placed))];
}

/** Its own page, or else that of its first view. @param {Electron.BaseWindow} window */
const firstContents = (window) => contentsOf(window) ?? viewsOf(window.contentView).find((view) => view.contents)?.contents;

/** @param {Electron.Rectangle} a @param {Electron.Rectangle} b */
const overlap = (a, b) => Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x) > 1 && Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 1;

/** Where a page is, in words, if nobody can see it there. @param {Electron.BaseWindow} window */
function whyUnseen(window) {
  if (window.isMinimized()) return 'in a window that is minimised';
  if (!window.isVisible()) return 'in a window that is hidden';
  if (window.getOpacity() < 0.05) return 'in a window that is transparent';
  return electron.screen.getAllDisplays().some(({ bounds }) => overlap(bounds, window.getBounds())) ? '' : 'in a window that is off the screen';
}

/** What a person sees of one of a window's pages. The views that lie over it are in its own CSS pixels. @param {Electron.BaseWindow} window @param {PlacedView} page @param {PlacedView[]} later */
function sightOf(window, { contents, bounds, visible }, later) {
  const zoom = contents?.getZoomFactor() ?? 1;
  const over = later.filter((view) => view.visible && view.contents && view.contents !== contents && !view.contents.isDestroyed() && overlap(view.bounds, bounds));
  const views = over.map(({ contents: its, bounds: { x, y, width, height } }) => ({
    id: its?.id, name: `the view "${its?.getTitle().slice(0, 80)}"`,
    left: (x - bounds.x) / zoom, top: (y - bounds.y) / zoom, right: (x + width - bounds.x) / zoom, bottom: (y + height - bounds.y) / zoom,
  }));
  const hasRoom = overlap(bounds, { ...window.getContentBounds(), x: 0, y: 0 });
  const unseen = whyUnseen(window) || (visible ? '' : 'in a view that is hidden') || (hasRoom ? '' : 'in a view that has no room in its window');
  return { unseen, views, drags: frameless.has(window) && !window.isFullScreen() };
}

function windows() {
  /** @type {Record<string, any>[]} */
  const listed = [];
  /** @param {Electron.WebContents | undefined} contents @param {object} facts */
  const add = (contents, facts) => listed.push({
    id: contents?.id ?? null, title: contents?.getTitle(), url: contents?.getURL() ?? '', kind: 'view', parent: null,
    visible: false, focused: Boolean(contents?.isFocused()), modal: false, bounds: null, content_bounds: null,
    sight: { unseen: 'in a view that is in no window' }, ...facts,
  });
  /** @param {Electron.WebContents | undefined} contents */
  const isNew = (contents) => contents && !contents.isDestroyed() && !listed.some(({ id }) => id === contents.id);
  for (const window of electron.BaseWindow.getAllWindows().sort((a, b) => a.id - b.id)) {
    if (window.isDestroyed() || contentsOf(window)?.isDestroyed()) continue;
    const title = window.getTitle();
    const views = viewsOf(window.contentView);
    const whole = { contents: contentsOf(window), bounds: { ...window.getContentBounds(), x: views[0].bounds.x, y: views[0].bounds.y }, visible: true };
    add(contentsOf(window), {
      title, kind: 'window', parent: window.getParentWindow()?.getTitle() ?? null, visible: window.isVisible(),
      focused: window.isFocused(), modal: window.isModal(), bounds: window.getBounds(),
      content_bounds: window.getContentBounds(), sight: sightOf(window, whole, views),
    });
    for (const [index, view] of views.entries()) {
      if (!isNew(view.contents)) continue;
      add(view.contents, { parent: title, visible: view.visible && window.isVisible(), bounds: view.bounds, sight: sightOf(window, view, views.slice(index + 1)) });
    }
  }
  for (const contents of electron.webContents.getAllWebContents().filter(isNew).sort((a, b) => a.id - b.id)) {
    const host = listed.find(({ id }) => id === contents.hostWebContents?.id);
    if (host) add(contents, { kind: 'webview', parent: host.title, visible: host.visible, sight: { unseen: host.sight.unseen, host: host.id } });
    else if (contents.getType() !== 'remote') add(contents, {}); // `remote` is DevTools
  }
  return listed;
}

/** @param {number} id */
function contentsWith(id) {
  const contents = electron.webContents.fromId(id);
  if (!contents) throw new Error('the window closed');
  return contents;
}

/** The window that shows the page of that id. @param {number} id @returns {Electron.BaseWindow | undefined} */
function ownerOf(id) {
  const contents = contentsWith(id);
  /** @param {Electron.BaseWindow} window */
  const holds = (window) => viewsOf(window.contentView).some((view) => view.contents === contents);
  return /** @type {any} */ (electron.BrowserWindow.fromWebContents(contents)) ?? electron.BaseWindow.getAllWindows().find(holds);
}

/** @param {number} id */
function windowOf(id) {
  const window = ownerOf(id);
  if (!window) throw new Error('the page is in no window');
  return window;
}

/**
 * The modal window that takes the input meant for this one, if any. It may have a modal of its own.
 * @param {Electron.BaseWindow | undefined} window @returns {Electron.BaseWindow | undefined}
 */
function modalOver(window) {
  const modal = window?.getChildWindows().findLast((child) => !child.isDestroyed() && child.isModal() && child.isVisible());
  return modal && (modalOver(modal) ?? modal);
}

/** @param {Electron.BaseWindow | undefined} modal */
const describeModal = (modal) => (modal ? { title: modal.getTitle(), id: firstContents(modal)?.id ?? null } : null);

function install() {
  /** @type {NodeJS.Immediate | null} */
  let telling = null;
  const tell = () => { telling ??= setImmediate(() => { telling = null; report('windows', { windows: windows() }); }); };
  /** @param {NodeJS.EventEmitter} emitter @param {string[]} names */
  const tellAt = (emitter, names) => names.forEach((name) => emitter.on(name, tell));
  const changes = ['show', 'hide', 'closed', 'focus', 'blur', 'move', 'resize', 'maximize', 'minimize', 'restore'];
  electron.app.on('browser-window-created', (_event, window) => tellAt(window, changes));
  electron.app.on('web-contents-created', (_event, contents) => {
    tellAt(contents, ['did-navigate', 'dom-ready', 'page-title-updated', 'destroyed']);
    tell();
  });
  seeNewWindows((window, { frame = true, titleBarStyle = 'default' }) => {
    if (!frame || titleBarStyle !== 'default') frameless.add(window);
  });
}

const calls = {
  windows,
  /** @param {number} id */
  modalOverPage: (id) => describeModal(electron.webContents.fromId(id) && modalOver(ownerOf(id))),
  /** @param {string} target */
  idOf: (target) => electron.webContents.fromDevToolsTargetId(target)?.id ?? null,
  /** @param {number} id */
  isOnWhite: (id) => ownerOf(id)?.getBackgroundColor() === '#FFFFFF' && contentsOf(windowOf(id))?.id === id,
  /** @param {number} id */
  focus(id) { windowOf(id).focus(); contentsWith(id).focus(); },
  /** Keys go to a `<webview>` only while its element has the focus in the page around it. @param {number} id */
  async enterWebview(id) {
    const element = `[...document.querySelectorAll('webview')].find((it) => { try { return it.getWebContentsId() === ${id}; } catch {} })`;
    await contentsWith(id).hostWebContents?.mainFrame.executeJavaScript(`void ${element}?.focus()`);
  },
  /** @param {number} id */
  close(id) { const window = windowOf(id); setImmediate(() => window.close()); },
  /** False if a person could not. @param {number} id @param {number} width @param {number} height */
  resize(id, width, height) {
    const window = windowOf(id);
    if (!window.isResizable()) return String(window.getSize()) === String([width, height]);
    window.setSize(width, height);
    return true;
  },
  /** @param {number} id */
  async draw(id) { await contentsWith(id).capturePage({ x: 0, y: 0, width: 1, height: 1 }, { stayHidden: true }); },
};
module.exports = { install, firstContents, ownerOf, modalOver, describeModal, calls };
