// Runs in Electron's main process, before the hooks. Names the private parts of Electron that they need and that are gone.
(require) => {
  const { Menu } = require('electron');
  const lacking = (name, owner, members) => members.filter((it) => typeof owner[it] !== 'function').map((it) => `${name}.${it}`);
  const dialogs = 'electron_browser_dialog';
  const boxes = ['showOpenDialog', 'showSaveDialog', 'showMessageBox'].flatMap((name) => [name, `${name}Sync`]);
  const gone = lacking('Menu.prototype', Menu.prototype, ['popupAt', 'closePopupAt']);
  try {
    return [...gone, ...lacking(dialogs, process._linkedBinding(dialogs), [...boxes, 'showErrorBox'])];
  } catch {
    return [...gone, dialogs];
  }
};
