// Runs in Electron's main process. How an app that is running hears that it was started again.
(require, { flags }) => {
  const { app } = require('electron');
  const path = require('node:path');

  // The second process has our flags too, which the app must not see.
  app.prependListener('second-instance', (_event, argv) => {
    for (const flag of flags) if (argv.includes(flag)) argv.splice(argv.indexOf(flag), 1);
  });

  return {
    holdsLock: () => app.hasSingleInstanceLock(),
    // macOS starts no second process for a link or a file. Says whether the app was told in that way.
    openAsMacOS(args, folder) {
      if (process.platform !== 'darwin' || args.some((argument) => argument.startsWith('-'))) return false;
      const event = () => ({ defaultPrevented: false, preventDefault() { this.defaultPrevented = true; } });
      return new Promise((resolve) => {
        setImmediate(() => {
          resolve(true);
          for (const argument of args) {
            if (/^[a-z][a-z\d+.-]+:/i.test(argument)) app.emit('open-url', event(), argument);
            else app.emit('open-file', event(), path.resolve(folder, argument));
          }
          if (!args.length) app.emit('activate', event(), require('electron').BaseWindow.getAllWindows().some((it) => it.isVisible()));
        });
      });
    },
  };
};
