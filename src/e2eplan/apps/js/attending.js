// Runs in Electron's main process. While a person attends, a dialog that has no answer waits for theirs.
(require, hooks) => {
  const native = process._linkedBinding('electron_browser_dialog');
  const waiting = new Map();
  let attended = false;
  let count = 0;

  function ask(kind, settings, blocks, then) {
    const { title, message, detail, defaultPath, checkboxLabel, properties } = settings;
    waiting.set(count += 1, (answer) => { hooks.arm(kind, answer); then(); });
    const buttons = kind === 'message' ? hooks.buttonsOf(settings) : [];
    // Electron has turned the names of the properties into bits, of which 2 is `openDirectory` and 4 `multiSelections`.
    const multiple = Boolean(settings.multiple || properties & 4);
    const folders = Boolean(properties & 2);
    hooks.report('question', { number: count, kind, blocks, title, message, detail, buttons, multiple, folders, default_path: defaultPath, checkbox: checkboxLabel });
  }
  const needsPerson = (kind) => attended && !hooks.isArmed(kind);
  const later = (kind, settings, show) => (needsPerson(kind)
    ? new Promise((resolve) => { ask(kind, settings, false, () => resolve(show())); })
    : show());
  // The inspector interrupts this loop to bring the answer.
  function now(kind, settings, show) {
    let answered = !needsPerson(kind);
    if (!answered) ask(kind, settings, true, () => { answered = true; });
    const nothing = new Int32Array(new SharedArrayBuffer(4));
    while (!answered) Atomics.wait(nothing, 0, 0, 20);
    return show();
  }
  for (const [kind, name] of [['open', 'showOpenDialog'], ['save', 'showSaveDialog'], ['message', 'showMessageBox']]) {
    const [show, showSync] = [native[name], native[`${name}Sync`]];
    native[name] = (settings) => later(kind, settings, () => show(settings));
    native[`${name}Sync`] = (settings) => now(kind, settings, () => showSync(settings));
  }
  const { showErrorBox } = native;
  native.showErrorBox = (title, message) => (hooks.isOwnErrorBox(title) ? undefined : now('message', { title, message }, () => showErrorBox(title, message)));
  const { ask: askForPage } = hooks;

  return {
    ask: (kind, settings) => later(kind, settings, () => askForPage(kind, settings)),
    attend(wanted) { attended = wanted; },
    reply(number, answer) { waiting.get(number)?.(answer); waiting.delete(number); },
  };
};
