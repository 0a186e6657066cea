// Talks to servers of the app's own. Each function gives what the app would notice.
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const net = require('node:net');
const { text } = require('node:stream/consumers');

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}
const halfOpen = (serve) => portOf(net.createServer({ allowHalfOpen: true }, serve));
const heard = async (socket) => String((await once(socket, 'data'))[0]);

module.exports = {
  async deadUrl() {
    const server = net.createServer();
    const port = await portOf(server);
    await once(server.close(), 'close');
    return `http://127.0.0.1:${port}/`;
  },
  async path(path) {
    const port = await portOf(http.createServer((request, reply) => reply.end(request.url)));
    return text((await once(http.get({ host: '127.0.0.1', port, path }), 'response'))[0]);
  },
  async clientEndsFirst() {
    const port = await halfOpen((socket) => socket.resume().on('end', () => socket.end('bye')));
    const socket = net.connect(port, '127.0.0.1').end('hello');
    await once(socket, 'connect');
    const { remotePort } = socket; // a closed socket has none
    return [await heard(socket), remotePort === port];
  },
  async serverEndsFirst() {
    const { promise, resolve } = Promise.withResolvers();
    const port = await halfOpen((socket) => resolve(heard(socket.end())));
    const socket = net.connect({ port, host: '127.0.0.1', allowHalfOpen: true });
    socket.resume().on('end', () => setTimeout(() => socket.end('late'), 50));
    return promise;
  },
  async http2(path) {
    const port = await portOf(http2.createServer((request, reply) => reply.end(request.url)));
    const session = http2.connect(`http://127.0.0.1:${port}`);
    return heard(session.request({ ':path': path }));
  },
};
