// Runs in Electron's main process. Links and notifications are reported, and stay off the user's desktop.
(require, { report, demandText }, { preloads }) => {
  const { app, Notification, shell } = require('electron');
  const fs = require('node:fs');
  const path = require('node:path');

  const open = (url) => report('opened', { url: demandText(url) });
  shell.openExternal = async (url) => open(url);
  shell.openPath = async (url) => { open(url); return fs.existsSync(url) ? '' : 'Failed to open path'; };
  shell.showItemInFolder = open;

  Notification.isSupported = () => true;
  Notification.prototype.show = function show() {
    report('notification', { title: this.title, body: this.body });
    setImmediate(() => this.emit('show', {}));
  };

  app.on('web-contents-created', (_event, contents) => {
    contents.ipc.on('e2e:opened', (_message, url) => report('opened', { url }));
    // Our scripts in a page report through its console, which the app may be copying to its log.
    const { emit } = contents;
    contents.emit = (name, ...given) => {
      const text = name === 'console-message' && (given[0]?.message ?? given[2]);
      return /^e2e:(notification|printed|picker) /.test(text) ? false : emit.call(contents, name, ...given);
    };
  });

  // The app cannot drop our preloads when it sets its own. `getPreloadScripts` must list them, as Electron itself asks it.
  const isOurs = (file) => path.dirname(file) === path.dirname(preloads[0]);
  app.on('session-created', (session) => {
    const { unregisterPreloadScript, getPreloads, setPreloads } = session;
    session.getPreloads = () => getPreloads.call(session).filter((file) => !isOurs(file));
    if (unregisterPreloadScript) {
      for (const filePath of preloads) session.registerPreloadScript({ type: 'frame', filePath });
      session.unregisterPreloadScript = (id) => {
        if (!session.getPreloadScripts().some((it) => it.id === id && isOurs(it.filePath))) unregisterPreloadScript.call(session, id);
      };
    } else {
      session.setPreloads = (files) => setPreloads.call(session, [...getPreloads.call(session).filter(isOurs), ...files]);
      session.setPreloads(preloads);
    }
  });
};
