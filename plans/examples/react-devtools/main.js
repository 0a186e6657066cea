// Starts React DevTools as it is published, but for one thing: it would listen on every network interface.
const { app, session } = require('electron');

app.on('ready', () => {
  session.defaultSession.registerPreloadScript({ type: 'frame', filePath: `${__dirname}/loopback.js` });
});
require('../../../fixtures/third-party/node_modules/react-devtools/app.js');
