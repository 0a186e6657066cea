// Puts Electron's main process on the plan's clock before the app's first line, and has each window ask it for the time.
(require, makeClock, clockNode, setting) => {
  const { app, ipcMain } = require('electron');
  const clock = makeClock(setting, setImmediate);
  Object.defineProperty(globalThis, Symbol.for('e2e.clock'), { value: clock });
  Object.assign(globalThis, clockNode(require, clock));

  // In a process of its own, a sandboxed `srcdoc` frame would run its scripts before ours.
  const disabled = [app.commandLine.getSwitchValue('disable-features'), 'IsolateSandboxedIframes'];
  app.commandLine.appendSwitch('disable-features', disabled.filter(Boolean).join());

  // Not in a listener, as an app may remove those, and a window would then wait for ever.
  const { emit } = ipcMain;
  ipcMain.emit = (channel, event, ...rest) => {
    if (channel !== 'e2e:clock') return emit.call(ipcMain, channel, event, ...rest);
    event.returnValue = clock.setting();
    return true;
  };
  ipcMain.on('e2e:clock', () => {}); // or Electron warns that nobody listens
};
