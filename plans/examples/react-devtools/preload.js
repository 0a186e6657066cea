const { Server } = require('node:net');

// It would listen on every network interface.
const { listen } = Server.prototype;
Server.prototype.listen = function (port, callback) {
  return listen.call(this, port, '127.0.0.1', callback);
};

// When a transition takes over 100 ms, React calls `navigation.navigate()`. From a preload, that crashes Electron 41.
Object.defineProperty(globalThis, 'navigation', { value: undefined });
