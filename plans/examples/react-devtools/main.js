// Starts React DevTools as it is published, but for what preload.js changes.
const { app, session } = require('electron');

app.on('ready', () => {
  session.defaultSession.registerPreloadScript({ type: 'frame', filePath: `${__dirname}/preload.js` });
});
require('../../../fixtures/third-party/node_modules/react-devtools/app.js');
