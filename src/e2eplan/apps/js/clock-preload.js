// Runs before each of the app's own preloads. They may have a world of their own, which no script for pages reaches.
(require, clockPage, makeClock, clockNode) => {
  const { ipcRenderer, webFrame } = require('electron');
  const setting = ipcRenderer.sendSync('e2e:clock');
  clockPage(makeClock, setting);
  if (!process.sandboxed) clockNode(require, globalThis[Symbol.for('e2e.clock')]);
  // A new window does not always wait for Playwright's scripts.
  if (process.contextIsolated) webFrame.executeJavaScript(`(${clockPage})(${makeClock}, ${JSON.stringify(setting)})`);
};
