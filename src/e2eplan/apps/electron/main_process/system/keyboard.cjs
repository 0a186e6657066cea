// Reads accelerators, for a US keyboard.
'use strict';

const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8]; // as the DevTools protocol has them
const primary = process.platform === 'darwin' ? META : CONTROL;
const modifiers = new Map(Object.entries({
  alt: ALT, option: ALT, control: CONTROL, ctrl: CONTROL, meta: META, cmd: META, command: META, super: META, shift: SHIFT,
  cmdorctrl: primary, commandorcontrol: primary, controlormeta: primary,
}));

/** By each name that Electron or Playwright has for a key. @type {Map<string, { code: string, number: number, key: string, shifted: string, needsShift?: true }>} */
const keys = new Map();

/** @param {string[]} names @param {string} code @param {number} number */
function add(names, code, number, key = code, shifted = key) {
  for (const name of [code, ...names]) keys.set(name.toLowerCase(), { code, number, key, shifted });
  if (shifted.toLowerCase() === key.toLowerCase()) return;
  for (const name of shifted === '+' ? [shifted, 'plus'] : [shifted]) keys.set(name, { code, number, key, shifted, needsShift: true });
}

for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') add([letter], `Key${letter}`, letter.charCodeAt(0), letter.toLowerCase(), letter);
[...')!@#$%^&*('].forEach((shifted, digit) => {
  add([`${digit}`], `Digit${digit}`, 48 + digit, `${digit}`, shifted);
  add([`num${digit}`], `Numpad${digit}`, 96 + digit, `${digit}`);
});
for (let number = 1; number <= 24; number += 1) add([], `F${number}`, 111 + number);
for (const [code, number, [key, shifted]] of /** @type {[string, number, string][]} */ ([
  ['Semicolon', 186, ';:'], ['Equal', 187, '=+'], ['Comma', 188, ',<'], ['Minus', 189, '-_'], ['Period', 190, '.>'],
  ['Slash', 191, '/?'], ['Backquote', 192, '`~'], ['BracketLeft', 219, '[{'], ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'], ['Quote', 222, '\'"'],
])) add([key], code, number, key, shifted);
for (const [code, number, name = code, key = code] of /** @type {[string, number, string?, string?][]} */ ([
  ['Backspace', 8], ['Tab', 9], ['Enter', 13, 'Return'], ['CapsLock', 20], ['Escape', 27, 'Esc'], ['Space', 32, 'Space', ' '],
  ['PageUp', 33], ['PageDown', 34], ['End', 35], ['Home', 36], ['ArrowLeft', 37, 'Left'], ['ArrowUp', 38, 'Up'],
  ['ArrowRight', 39, 'Right'], ['ArrowDown', 40, 'Down'], ['PrintScreen', 44], ['Insert', 45], ['Delete', 46],
  ['NumpadMultiply', 106, 'nummult', '*'], ['NumpadAdd', 107, 'numadd', '+'], ['NumpadSubtract', 109, 'numsub', '-'],
  ['NumpadDecimal', 110, 'numdec', '.'], ['NumpadDivide', 111, 'numdiv', '/'], ['NumLock', 144], ['ScrollLock', 145],
  ['AudioVolumeMute', 173, 'VolumeMute'], ['AudioVolumeDown', 174, 'VolumeDown'], ['AudioVolumeUp', 175, 'VolumeUp'],
  ['MediaTrackNext', 176, 'MediaNextTrack'], ['MediaTrackPrevious', 177, 'MediaPreviousTrack'], ['MediaStop', 178],
  ['MediaPlayPause', 179],
])) add([name], code, number, key);

/** As a key event of the DevTools protocol has it, or null. @param {unknown} accelerator */
function readKeys(accelerator) {
  const names = String(accelerator).toLowerCase().replace(/(^|\+)\s*\+$/, '$1plus').split('+').map((name) => name.trim());
  const others = names.filter((name) => !modifiers.has(name));
  const key = others.length === 1 && keys.get(others[0]);
  if (!key) return null;
  const held = names.reduce((all, name) => all | (modifiers.get(name) ?? 0), key.needsShift ? SHIFT : 0);
  return { modifiers: held, code: key.code, windowsVirtualKeyCode: key.number, key: held & SHIFT ? key.shifted : key.key };
}

module.exports = { readKeys, calls: { readKeys } };
