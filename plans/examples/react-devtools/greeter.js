// A React app with no screen: it prints what it renders. Once a file named `connect` appears in its
// folder, it connects to React DevTools on PORT.
const fs = require('node:fs');
const load = require('node:module').createRequire(`${__dirname}/../../../fixtures/third-party/`);

Object.assign(globalThis, { self: globalThis, window: globalThis, WebSocket: load('ws') });
const backend = load('react-devtools-core');
backend.initialize(); // before React loads

const { createElement } = load('react');

function Greeting({ name }) {
  console.log(`Hello, ${name}`);
  return null;
}

const App = () => createElement(Greeting, { name: 'world' });
load('react-test-renderer').create(createElement(App));

const waiting = setInterval(() => {
  if (!fs.existsSync('connect')) return;
  clearInterval(waiting);
  backend.connectToDevTools({ host: '127.0.0.1', port: Number(process.env.PORT), retryConnectionDelay: 200 });
}, 50);
