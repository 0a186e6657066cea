// Runs in Electron's main process before any of the app's code. Returns what the other hooks and the runner call later.
(require, report, { flags }) => {
  const electron = require('electron');
  const { app } = electron;

  // The app and the processes that it forks must not see our flags. It may have been given some of the same.
  for (const given of [process.argv, process.execArgv]) {
    for (const flag of flags) if (given.includes(flag)) given.splice(given.indexOf(flag), 1);
  }
  // Some apps quit if they find a debugging switch, or take it away.
  const { commandLine } = app;
  const { hasSwitch, getSwitchValue, removeSwitch } = commandLine;
  const isOurs = (name) => ['inspect-brk', 'remote-debugging-port'].includes(name) && getSwitchValue(name) === '0';
  commandLine.hasSwitch = (name) => !isOurs(name) && hasSwitch(name);
  commandLine.getSwitchValue = (name) => (isOurs(name) ? '' : getSwitchValue(name));
  commandLine.removeSwitch = (name) => (name === 'remote-debugging-port' ? undefined : removeSwitch(name));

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

  return {
    release,
    report,
    flags,
    plain: (label) => label.replace(/&(.)/g, '$1'),
    demandText(given) {
      if (typeof given !== 'string') throw new TypeError(`Error processing argument at index 0, conversion failure from ${given}`);
      return given;
    },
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
