// Runs in Electron's main process. Has a script of ours run before the app's own preloads, in every session.
(require, filePath) => {
  require('electron').app.on('session-created', (session) => {
    if (session.registerPreloadScript) session.registerPreloadScript({ type: 'frame', filePath });
    else session.setPreloads([...session.getPreloads(), filePath]);
  });
};
