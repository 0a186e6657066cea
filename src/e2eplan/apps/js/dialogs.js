// Runs in Electron's main process. Dialogs and downloads take the plan's answers, and nothing opens.
// `disableDialogs` is not heeded: a page's `alert` and `confirm` still need an answer.
(require, { report, plain }, { answers, downloads }) => {
  const { app, dialog } = require('electron');
  const path = require('node:path');
  const fs = require('node:fs');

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
  const buttonsOf = (box) => (box.buttons?.length ? labels ?? box.buttons : ['OK']);
  // Electron's own box for an uncaught exception, which is already reported.
  const isOwnErrorBox = (title) => title === 'A JavaScript error occurred in the main process';
  function pressed(box) {
    const buttons = buttonsOf(box);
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
    if (!isOwnErrorBox(title)) pressed({ title, message });
  };
  for (const name of ['showMessageBox', 'showMessageBoxSync']) {
    const show = dialog[name];
    dialog[name] = (...args) => {
      labels = args.find((given) => given?.normalizeAccessKeys)?.buttons?.map(plain);
      return show(...args);
    };
  }

  function download(item) {
    const name = item.getFilename();
    const url = item.getURL().slice(0, 2000);
    const done = (state) => report('download', { url, name, path: item.getSavePath() || null, state });
    if (item.getState() === 'cancelled') return done('cancelled');
    item.once('done', (_event, state) => done(state));
    if (item.getSavePath()) return undefined;
    const settings = { defaultPath: item.getSaveDialogOptions().defaultPath || name };
    const chosen = answers.save.length ? ask('save', settings) : path.join(downloads, name);
    if (!chosen) return item.cancel();
    fs.mkdirSync(path.dirname(chosen), { recursive: true });
    return item.setSavePath(chosen);
  }
  app.on('session-created', (session) => {
    const emitToApp = session.emit;
    session.emit = (name, event, ...rest) => {
      const heard = emitToApp.call(session, name, event, ...rest);
      if (name === 'will-download' && !event.defaultPrevented) download(rest[0]); // after the app has had its say
      return heard;
    };
  });

  // alert() and confirm() are answered through Playwright; Electron would also open a native box.
  app.on('web-contents-created', (_event, contents) => {
    if (!contents.listenerCount('-run-dialog')) report('binding-gone', { names: ['the event -run-dialog'] });
    contents.removeAllListeners('-run-dialog');
    contents.on('-run-dialog', () => {});
  });

  return {
    ask,
    buttonsOf,
    isOwnErrorBox,
    isArmed: (kind) => answers[kind].length > 0,
    arm: (kind, answer) => { answers[kind].push(answer); },
    disarm: (kind) => { answers[kind].shift(); },
  };
};
