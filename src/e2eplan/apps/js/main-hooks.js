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
  app.relaunch = (given) => report('relaunch', { args: given?.args ?? null });
  process.on('uncaughtExceptionMonitor', (error) => report('uncaught', { text: String(error?.stack ?? error) }));
  app.on('render-process-gone', (_event, contents, { reason }) => {
    if (reason !== 'clean-exit') report('renderer-gone', { reason, url: contents.isDestroyed() ? '' : contents.getURL() });
  });

  const plain = (label) => label.replace(/&(.)/g, '$1');
  const optionsOf = (args) => (args[0] instanceof electron.BaseWindow || !args[0] ? args[1] : args[0]) ?? {};

  function ask(kind, { title, message, detail, buttons, defaultPath }) {
    const answered = answers[kind]?.length > 0;
    const answer = answered ? answers[kind].shift() : null;
    report('dialog', { kind, title, message, detail, buttons, default_path: defaultPath, answered, answer });
    return answer;
  }
  function pressed(given) {
    const buttons = (given.buttons?.length ? given.buttons : ['OK']).map(given.normalizeAccessKeys ? plain : String);
    const index = buttons.indexOf(ask('message', { ...given, buttons }));
    const escape = given.cancelId ?? Math.max(0, buttons.findIndex((label) => /^(cancel|no)$/i.test(label)));
    return index >= 0 ? index : escape;
  }
  dialog.showOpenDialogSync = (...args) => ask('open', optionsOf(args)) ?? undefined;
  dialog.showSaveDialogSync = (...args) => ask('save', optionsOf(args)) ?? '';
  dialog.showMessageBoxSync = (...args) => pressed(optionsOf(args));
  dialog.showOpenDialog = async (...args) => {
    const filePaths = ask('open', optionsOf(args));
    return { canceled: !filePaths, filePaths: filePaths ?? [] };
  };
  dialog.showSaveDialog = async (...args) => {
    const filePath = ask('save', optionsOf(args));
    return { canceled: !filePath, filePath: filePath ?? '' };
  };
  dialog.showMessageBox = async (...args) => {
    const given = optionsOf(args);
    return { response: pressed(given), checkboxChecked: Boolean(given.checkboxChecked) };
  };
  dialog.showErrorBox = (title, message) => {
    // Electron's own box for an uncaught exception, which is already reported.
    if (title !== 'A JavaScript error occurred in the main process') pressed({ title, message });
  };

  shell.openExternal = async (url) => report('opened', { url });
  shell.openPath = async (url) => { report('opened', { url }); return ''; };
  shell.showItemInFolder = (url) => report('opened', { url });
  electron.ipcMain.on('e2e:opened', (_event, url) => report('opened', { url }));

  electron.Notification.isSupported = () => true;
  electron.Notification.prototype.show = function show() {
    report('notification', { title: this.title, body: this.body });
    setImmediate(() => this.emit('show', {}));
  };

  function download(item) {
    if (!item.getSavePath()) {
      const name = item.getFilename();
      const chosen = answers.save?.length ? ask('save', { defaultPath: name }) : path.join(options.downloads, name);
      if (!chosen) return item.cancel();
      fs.mkdirSync(path.dirname(chosen), { recursive: true });
      item.setSavePath(chosen);
    }
    const facts = { url: item.getURL(), name: item.getFilename(), path: item.getSavePath() };
    return item.once('done', (_event, state) => report('download', { ...facts, state }));
  }
  app.on('session-created', (session) => {
    if (session.registerPreloadScript) session.registerPreloadScript({ type: 'frame', filePath: options.preload });
    else session.setPreloads([...session.getPreloads(), options.preload]);
    const emitToApp = session.emit;
    session.emit = (name, event, ...rest) => {
      const heard = emitToApp.call(session, name, event, ...rest);
      if (name === 'will-download' && !event.defaultPrevented) download(rest[0]); // after the app has had its say
      return heard;
    };
  });

  let popup = null;
  electron.Menu.prototype.popup = function show(given = {}) {
    popup = { menu: this, ...given };
    this.emit('menu-will-show', {});
    report('menu', { items: this.items.filter((item) => item.visible && item.label).map((item) => plain(item.label)) });
  };
  electron.Menu.prototype.closePopup = () => { popup = null; };

  function findItem(menu, [label, ...rest]) {
    const items = (menu?.items ?? []).filter((item) => item.visible && item.label);
    const item = items.find((candidate) => plain(candidate.label) === label);
    if (!item) return { lacks: label, has: items.map((candidate) => plain(candidate.label)) };
    if (!item.enabled) return { disabled: label };
    if (rest.length) return findItem(item.submenu, rest);
    return item.submenu ? { opens: label } : { item };
  }
  function chooseMenu(labels, id) {
    const open = popup;
    const { item, ...problem } = findItem(open?.menu ?? electron.Menu.getApplicationMenu(), labels);
    if (!item) return problem;
    popup = null;
    const contents = electron.webContents.getFocusedWebContents() ?? electron.webContents.fromId(id);
    const window = open?.window ?? electron.BaseWindow.getFocusedWindow() ?? ownerOf(contents);
    // Outside our call, so that what the app's handler throws is uncaught, as after a real click.
    return new Promise((resolve) => setImmediate(() => {
      resolve(null);
      item.click({}, window, contents);
      open?.menu.emit('menu-will-close', {});
      open?.callback?.();
    }));
  }

  const viewsOf = (view) => [view, ...view.children.flatMap(viewsOf)];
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
      for (const view of viewsOf(window.contentView)) {
        if (!alive(view.webContents)) continue;
        const visible = window.isVisible() && (view.getVisible?.() ?? true);
        add(view.webContents, { parent: title, visible, bounds: view.getBounds() });
      }
    }
    for (const contents of electron.webContents.getAllWebContents().filter(alive).sort((a, b) => a.id - b.id)) {
      const host = listed.find(({ id }) => id === contents.hostWebContents?.id);
      if (host) add(contents, { kind: 'webview', parent: host.title, visible: host.visible });
      else if (contents.getType() !== 'remote') add(contents, {}); // `remote` is DevTools
    }
    return listed;
  }
  function ownerOf(contents) {
    const holds = (window) => viewsOf(window.contentView).some((view) => view.webContents === contents);
    return electron.BrowserWindow.fromWebContents(contents) ?? electron.BaseWindow.getAllWindows().find(holds);
  }

  let telling = null;
  const tellWindows = () => {
    telling ??= setImmediate(() => { telling = null; report('windows', { windows: windows() }); });
  };
  app.on('browser-window-created', (_event, window) => {
    for (const name of ['show', 'hide', 'closed', 'focus', 'resize']) window.on(name, tellWindows);
  });
  app.on('web-contents-created', (_event, contents) => {
    for (const name of ['did-navigate', 'dom-ready', 'page-title-updated', 'destroyed']) contents.on(name, tellWindows);
    // alert() and confirm() are answered through Playwright; Electron would also open a native box.
    contents.removeAllListeners('-run-dialog');
    contents.on('-run-dialog', () => {});
  });

  const owner = (id) => ownerOf(electron.webContents.fromId(id));
  return {
    release,
    windows,
    chooseMenu,
    arm: (kind, answer) => { answers[kind].push(answer); },
    idOf: (target) => electron.webContents.fromDevToolsTargetId(target)?.id ?? null,
    focus: (id) => { owner(id).focus(); electron.webContents.fromId(id).focus(); },
    close: (id) => { const window = owner(id); setImmediate(() => window.close()); },
    resize: (id, width, height) => owner(id).setSize(width, height),
    readClipboard: () => electron.clipboard.readText(),
    writeClipboard: (content) => {
      if (!electron.ClipboardItem) return electron.clipboard.write(content);
      const parts = Object.entries({ 'text/plain': content.text, 'text/html': content.html }).filter(([, it]) => it);
      return electron.clipboard.write([new electron.ClipboardItem(Object.fromEntries(parts))]);
    },
    quit: () => { setImmediate(() => app.quit()); },
    ping: () => {},
  };
};
