// Runs in Electron's main process. Keeps global shortcuts from the user's keyboard, and reads accelerators.
(require, { demand }) => {
  const { app, globalShortcut } = require('electron');
  const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8]; // as the DevTools protocol has them
  const primary = process.platform === 'darwin' ? META : CONTROL;
  const modifiers = new Map(Object.entries({
    alt: ALT, option: ALT, control: CONTROL, ctrl: CONTROL, meta: META, cmd: META, command: META, super: META, shift: SHIFT,
    cmdorctrl: primary, commandorcontrol: primary, controlormeta: primary,
  }));

  // A US keyboard, by each name that Electron or Playwright has for a key.
  const keys = new Map();
  function add(names, code, number, key = code, shifted = key) {
    for (const name of [code, ...names]) keys.set(name.toLowerCase(), { code, number, key, shifted });
    if (shifted.toLowerCase() !== key.toLowerCase()) keys.set(shifted, { code, number, key, shifted, needsShift: true });
  }
  for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') add([letter], `Key${letter}`, letter.charCodeAt(0), letter.toLowerCase(), letter);
  [...')!@#$%^&*('].forEach((shifted, digit) => {
    add([`${digit}`], `Digit${digit}`, 48 + digit, `${digit}`, shifted);
    add([`num${digit}`], `Numpad${digit}`, 96 + digit, `${digit}`);
  });
  for (let number = 1; number <= 24; number += 1) add([], `F${number}`, 111 + number);
  for (const [code, number, [key, shifted]] of [
    ['Semicolon', 186, ';:'], ['Equal', 187, '=+'], ['Comma', 188, ',<'], ['Minus', 189, '-_'], ['Period', 190, '.>'],
    ['Slash', 191, '/?'], ['Backquote', 192, '`~'], ['BracketLeft', 219, '[{'], ['Backslash', 220, '\\|'],
    ['BracketRight', 221, ']}'], ['Quote', 222, '\'"'],
  ]) add([key], code, number, key, shifted);
  keys.set('plus', keys.get('+'));
  for (const [code, number, name = code, key = code] of [
    ['Backspace', 8], ['Tab', 9], ['Enter', 13, 'Return'], ['CapsLock', 20], ['Escape', 27, 'Esc'], ['Space', 32, 'Space', ' '],
    ['PageUp', 33], ['PageDown', 34], ['End', 35], ['Home', 36], ['ArrowLeft', 37, 'Left'], ['ArrowUp', 38, 'Up'],
    ['ArrowRight', 39, 'Right'], ['ArrowDown', 40, 'Down'], ['PrintScreen', 44], ['Insert', 45], ['Delete', 46],
    ['NumpadMultiply', 106, 'nummult', '*'], ['NumpadAdd', 107, 'numadd', '+'], ['NumpadSubtract', 109, 'numsub', '-'],
    ['NumpadDecimal', 110, 'numdec', '.'], ['NumpadDivide', 111, 'numdiv', '/'], ['NumLock', 144], ['ScrollLock', 145],
    ['AudioVolumeMute', 173, 'VolumeMute'], ['AudioVolumeDown', 174, 'VolumeDown'], ['AudioVolumeUp', 175, 'VolumeUp'],
    ['MediaTrackNext', 176, 'MediaNextTrack'], ['MediaTrackPrevious', 177, 'MediaPreviousTrack'], ['MediaStop', 178],
    ['MediaPlayPause', 179],
  ]) add([name], code, number, key);

  function read(accelerator) {
    const names = String(accelerator).toLowerCase().replace(/(^|\+)\s*\+$/, '$1plus').split('+').map((name) => name.trim());
    const others = names.filter((name) => !modifiers.has(name));
    const key = others.length === 1 && keys.get(others[0]);
    if (!key) return null;
    const held = names.reduce((all, name) => all | (modifiers.get(name) ?? 0), key.needsShift ? SHIFT : 0);
    return { modifiers: held, code: key.code, windowsVirtualKeyCode: key.number, key: held & SHIFT ? key.shifted : key.key };
  }

  const registered = new Map();
  const { isRegistered, unregisterAll } = globalShortcut;
  function isAccelerator(value) {
    try { isRegistered.call(globalShortcut, value); } catch { return false; } // it throws for what Electron cannot read
    return true;
  }
  const areAccelerators = (value) => Array.isArray(value) && value.every(isAccelerator);
  const isFunction = (value) => typeof value === 'function';
  const nameOf = (accelerator) => JSON.stringify(read(accelerator) ?? accelerator);
  const nameIn = (given) => nameOf(demand(given, isAccelerator)[0]);
  const demandStarted = () => unregisterAll.call(globalShortcut); // it has nothing to remove, but throws if called too early
  function registerAll(accelerators, callback) {
    if (!app.isReady()) throw new Error('globalShortcut cannot be used before the app is ready');
    const names = [accelerators].flat().map(nameOf);
    if (new Set(names).size < names.length || names.some((name) => registered.has(name))) return false;
    for (const name of names) registered.set(name, callback);
    return true;
  }
  Object.assign(globalShortcut, {
    registerAll: (...given) => registerAll(...demand(given, areAccelerators, isFunction)),
    register: (...given) => registerAll(...demand(given, isAccelerator, isFunction)),
    isRegistered: (...given) => registered.has(nameIn(given)),
    unregister: (...given) => { demandStarted(); registered.delete(nameIn(given)); },
    unregisterAll: () => { demandStarted(); registered.clear(); },
  });

  return {
    readKeys: read,
    // Says whether a global shortcut took the keys.
    pressGlobally(accelerator) {
      const callback = !globalShortcut.isSuspended?.() && registered.get(JSON.stringify(read(accelerator)));
      return Boolean(callback) && new Promise((resolve) => { setImmediate(() => { resolve(true); callback(); }); });
    },
  };
};
