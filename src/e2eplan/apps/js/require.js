// Runs a plan's scripts in the main process, once Electron knows the app's name and path, and before its first line.
(require, report, files) => {
  const { app } = require('electron');
  const { createRequire } = require('node:module');

  function runAll() {
    for (const file of files) {
      try {
        createRequire(file)(file);
      } catch (error) {
        report('require-threw', { file, text: String(error?.stack ?? error), summary: String(error) });
        process.kill(process.pid, 'SIGKILL'); // the app must not run without its stubs
      }
    }
  }

  if (!app.getAppPath().endsWith('default_app.asar')) return runAll();
  // An unpackaged app is loaded by Electron's default app, which sets this last.
  const { setAppPath } = app;
  app.setAppPath = (path) => {
    app.setAppPath = setAppPath;
    app.setAppPath(path);
    runAll();
  };
  return undefined;
};
