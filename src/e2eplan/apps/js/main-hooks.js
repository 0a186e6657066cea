// Runs in Electron's main process before any of the app's code. Returns what the runner calls later.
(require, report, options) => {
  const electron = require('electron');
  const { app, dialog, shell } = electron;
  const path = require('node:path');
  const fs = require('node:fs');
  const { answers } = options;

  // The app and the processes that it forks must not see our flags.
  const theirs = (argument) => !options.flags.includes(argument);
  process.argv = process.argv.filter(theirs);
  process.execArgv = process.execArgv.filter(theirs);

  // `ready` waits for the runner to attach, so that no window, request or error comes before it is watching.
  let release;
  const attached = new Promise((resolve) => { release = resolve; });
  let ready = false;
  const { emit } = app;
  const whenReady = new Promise((resolve) => {
    app.emit = (name, ...rest) => {
      if (name !== 'ready' || ready) return emit.call(app, name, ...rest);
      attached.then(() => setImmediate(() => { ready = true; resolve(); emit.call(app, name, ...rest); }));
      return true;
    };
  });
  app.whenReady = () => whenReady;
  app.isReady = () => ready;

  // A relaunched process would lose our flags and its output, so the runner starts it.
  app.relaunch = ({ execPath, args } = {}) => report('relaunch', {
    program: execPath || undefined, args: args ?? (execPath === undefined ? undefined : []), cwd: process.cwd(),
  });

  const plain = (label) => label.replace(/&(.)/g, '$1');

  function ask(kind, { title, message, detail, buttons, defaultPath, checkboxLabel }) {
    const answered = answers[kind]?.length > 0;
    const armed = answered ? answers[kind].shift() : null;
    const answer = armed?.checkbox === undefined ? armed : armed.button;
    if (armed?.checkbox !== undefined && !checkboxLabel) report('no-checkbox', { message });
    const given = Object.entries({ title, message, detail, buttons, default_path: defaultPath }).filter(([, it]) => it);
    report('dialog', { kind, ...Object.fromEntries(given), answered, answer });
    return answer;
  }
  let labels; // of the box that is opening, if its buttons are respelt for the platform
  function pressed(box) {
    const buttons = box.buttons?.length ? labels ?? box.buttons : ['OK'];
    const index = buttons.indexOf(ask('message', { ...box, buttons }));
    return index >= 0 ? index : box.cancelId;
  }
  // Only the native half is replaced, so Electron still checks the arguments and works out what Esc does.
  const native = process._linkedBinding('electron_browser_dialog');
  native.showOpenDialogSync = (settings) => {
    const paths = ask('open', settings);
    return paths?.length ? paths : undefined;
  };
  native.showSaveDialogSync = (settings) => ask('save', settings) ?? '';
  native.showMessageBoxSync = pressed;
  native.showOpenDialog = async (settings) => {
    const filePaths = native.showOpenDialogSync(settings);
    return { canceled: !filePaths, filePaths: filePaths ?? [] };
  };
  native.showSaveDialog = async (settings) => {
    const filePath = native.showSaveDialogSync(settings);
    return { canceled: !filePath, filePath };
  };
  native.showMessageBox = async (box) => ({ checkboxChecked: answers.message[0]?.checkbox ?? box.checkboxChecked, response: pressed(box) });
  native.showErrorBox = (title, message) => {
    if (typeof title !== 'string' || typeof message !== 'string') throw new TypeError('showErrorBox takes two strings');
    // Electron's own box for an uncaught exception, which is already reported.
    if (title !== 'A JavaScript error occurred in the main process') pressed({ title, message });
  };
  for (const name of ['showMessageBox', 'showMessageBoxSync']) {
    const show = dialog[name];
    dialog[name] = (...args) => {
      labels = args.find((given) => given?.normalizeAccessKeys)?.buttons?.map(plain);
      return show(...args);
    };
  }

  shell.openExternal = async (url) => report('opened', { url });
  shell.openPath = async (url) => { report('opened', { url }); return fs.existsSync(url) ? '' : 'Failed to open path'; };
  shell.showItemInFolder = (url) => report('opened', { url });
  electron.ipcMain.on('e2e:opened', (_event, url) => report('opened', { url }));

  electron.Notification.isSupported = () => true;
  electron.Notification.prototype.show = function show() {
    report('notification', { title: this.title, body: this.body });
    setImmediate(() => this.emit('show', {}));
  };

  function download(item) {
    const name = item.getFilename();
    const url = item.getURL().slice(0, 2000);
    const done = (state) => report('download', { url, name, path: item.getSavePath() || null, state });
    if (item.getState() === 'cancelled') return done('cancelled');
    item.once('done', (_event, state) => done(state));
    if (item.getSavePath()) return undefined;
    const settings = { defaultPath: item.getSaveDialogOptions().defaultPath || name };
    const chosen = answers.save.length ? ask('save', settings) : path.join(options.downloads, name);
    if (!chosen) return item.cancel();
    fs.mkdirSync(path.dirname(chosen), { recursive: true });
    return item.setSavePath(chosen);
  }
  app.on('session-created', (session) => {
    for (const filePath of [options.preload, path.join(options.preload, '..', 'notifications.js')]) {
      if (session.registerPreloadScript) session.registerPreloadScript({ type: 'frame', filePath });
      else session.setPreloads([...session.getPreloads(), filePath]);
    }
    const emitToApp = session.emit;
    session.emit = (name, event, ...rest) => {
      const heard = emitToApp.call(session, name, event, ...rest);
      if (name === 'will-download' && !event.defaultPrevented) download(rest[0]); // after the app has had its say
      return heard;
    };
  });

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
  function chooseMenu(wanted, id) {
    const focused = electron.BaseWindow.getFocusedWindow();
    const window = popup?.window ?? (bars.get(focused) ? focused : owner(id));
    const bar = process.platform === 'darwin' ? electron.Menu.getApplicationMenu() : bars.get(window);
    const { item, ...problem } = findItem(popup?.menu ?? bar, wanted);
    if (!item) return problem;
    const contents = electron.webContents.getFocusedWebContents() ?? electron.webContents.fromId(id);
    // Outside our call, so that what the app's handler throws is uncaught, as after a real click.
    return new Promise((resolve) => setImmediate(() => {
      resolve(null);
      closePopup();
      item.click({}, process.platform === 'darwin' ? focused ?? window : window, contents);
    }));
  }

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

  let telling = null;
  const tellWindows = () => {
    telling ??= setImmediate(() => { telling = null; report('windows', { windows: windows() }); });
  };
  app.on('browser-window-created', (_event, window) => {
    for (const name of ['show', 'hide', 'closed', 'focus', 'resize', 'maximize', 'restore']) window.on(name, tellWindows);
  });
  app.on('web-contents-created', (_event, contents) => {
    for (const name of ['did-navigate', 'dom-ready', 'page-title-updated', 'destroyed']) contents.on(name, tellWindows);
    // alert() and confirm() are answered through Playwright; Electron would also open a native box.
    contents.removeAllListeners('-run-dialog');
    contents.on('-run-dialog', () => {});
  });

  return {
    release,
    report,
    findItem,
    flags: options.flags,
    windows,
    chooseMenu,
    arm: (kind, answer) => { answers[kind].push(answer); },
    disarm: (kind) => { answers[kind].shift(); },
    idOf: (target) => electron.webContents.fromDevToolsTargetId(target)?.id ?? null,
    focus: (id) => { owner(id).focus(); electron.webContents.fromId(id).focus(); },
    close: (id) => { const window = owner(id); setImmediate(() => window.close()); },
    resize: (id, width, height) => owner(id).setSize(width, height),
    readClipboard: () => electron.clipboard.readText(),
    writeClipboard: (content) => {
      if (!electron.ClipboardItem) return electron.clipboard.write(content);
      const parts = Object.entries({ 'text/plain': content.text, 'text/html': content.html }).filter(([, it]) => it !== undefined);
      return electron.clipboard.write([new electron.ClipboardItem(Object.fromEntries(parts))]);
    },
    quit: () => { setImmediate(() => app.quit()); },
    ping: () => {},
  };
};
