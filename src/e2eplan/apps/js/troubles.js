// Runs in Electron's main process. Tells of what goes wrong without ending the app.
// It wraps `emit` where a listener would count as the app's having handled the event.
(require, report) => {
  const { app, utilityProcess } = require('electron');
  const { errorMonitor } = require('node:events');
  const { basename } = require('node:path');
  const textOf = (error) => {
    try { return String(error?.stack ?? error); } catch { return 'a value that cannot be shown'; }
  };
  const trouble = (what, text) => report('trouble', { what, text });

  // A step may close or reload a window before `loadURL` has settled. A load that really fails is told of below.
  const isInterruptedLoad = (reason) => reason instanceof Error && /^Error: (ERR_ABORTED|ERR_FAILED|) \(-[23]\) loading /.test(textOf(reason));

  const { emit } = process;
  process.emit = (name, ...rest) => {
    const [subject] = rest;
    // Not `uncaughtExceptionMonitor`: Electron emits by hand what a packaged ES module throws as it loads.
    if (name === 'uncaughtException') report('uncaught', { text: textOf(subject) });
    if (name === 'unhandledRejection' && !isInterruptedLoad(subject)) trouble('an unhandled rejection in the main process', textOf(subject));
    if (name === 'worker') subject.on(errorMonitor, (error) => trouble('a worker thread crashed', textOf(error)));
    return emit.call(process, name, ...rest);
  };

  const { fork } = utilityProcess;
  utilityProcess.fork = (script, ...rest) => {
    const child = fork(script, ...rest);
    const { kill, emit: emitInChild } = child;
    let killed = false;
    child.kill = () => { killed = true; return kill.call(child); };
    child.emit = (name, ...given) => {
      if (name === 'exit' && given[0] && !killed) trouble('a utility process crashed', `${script} exited with ${given[0]}`);
      return emitInChild.call(child, name, ...given);
    };
    return child;
  };

  app.on('render-process-gone', (_event, contents, { reason }) => {
    if (reason !== 'clean-exit') report('renderer-gone', { reason, url: contents.isDestroyed() ? '' : contents.getURL() });
  });
  const ABORTED = -3; // another navigation or a download took its place
  app.on('web-contents-created', (_event, contents) => {
    contents.on('preload-error', (_failure, file, error) => trouble(`a preload-error in ${basename(file)}`, textOf(error)));
    contents.on('did-fail-load', (_failure, code, description, url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) report('not-loaded', { text: `${description} ${url.slice(0, 500)}` });
    });
  });
};
