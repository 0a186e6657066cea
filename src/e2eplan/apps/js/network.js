// Runs in Electron's main process, if the plan controls the network. Leads every TCP connection to the runner's proxy,
// whichever Agent makes it. Returns the function that takes the app offline.
// A socket keeps the server's `remotePort`, but not its `localPort`, and `localAddress` and `lookup` have no effect.
(require, options) => {
  const electron = require('electron');
  const { Socket, isIP } = require('node:net');
  const tls = require('node:tls');
  let { offline } = options;

  const isLoopback = (host) => /^((::ffff:)?127(\.\d+){3}|::1?|0\.0\.0\.0|(.+\.)?localhost)$/i.test(host);

  function placeInTheApp() {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 50;
    const lines = String(new Error().stack).split('\n');
    Error.stackTraceLimit = stackTraceLimit;
    return lines.find((line) => /^\s+at .*[/\\]/.test(line) && !/\bnode:|<anonymous>:/.test(line))?.trim() ?? '';
  }

  // `net.connect` hands on its arguments as a list of options and a callback.
  function argumentsOf(given) {
    const [first, second] = Array.isArray(given[0]) ? given[0] : given;
    const callback = given.flat().findLast((it) => typeof it === 'function');
    if (typeof first === 'object') return [first ?? {}, callback];
    return [{ port: first, host: typeof second === 'string' ? second : undefined }, callback];
  }

  // Node would forget, as it makes the handle, that the app has ended the socket meanwhile.
  function connectLate(socket, port) {
    socket._undestroy = () => {};
    connect.call(socket, { host: '127.0.0.1', port });
    delete socket._undestroy;
  }

  function showPeer(socket, host, port) {
    socket._getpeername = () => {
      const real = Socket.prototype._getpeername.call(socket);
      return real.port ? { ...real, port, ...(isIP(host) && { address: host, family: `IPv${isIP(host)}` }) } : real;
    };
  }

  function refusal(code, target) {
    const [, address, port] = target.match(/^\[?(.*?)\]?:(\d+)$/);
    if (code === 'ENOTFOUND') {
      return Object.assign(new Error(`getaddrinfo ${code} ${address}`), { code, syscall: 'getaddrinfo', hostname: address });
    }
    return Object.assign(new Error(`connect ${code} ${address}:${port}`), { code, syscall: 'connect', address, port: Number(port) });
  }

  const { connect } = Socket.prototype;
  Socket.prototype.connect = function connectThroughTheProxy(...given) {
    const [wanted, callback] = argumentsOf(given);
    const host = String(wanted.host || 'localhost');
    const port = Number(wanted.port);
    const spared = isLoopback(host) && !options.loopback && port !== options.port;
    delete this._getpeername;
    if (wanted.path || !(port > 0 && port < 65536) || spared) return connect.apply(this, given);

    const asking = connect.call(new Socket(), options.port, '127.0.0.1');
    const name = host.includes(':') ? `[${host}]` : encodeURI(host);
    asking.write(`OPEN ${name}:${port} ${encodeURIComponent(placeInTheApp())}\r\n\r\n`);
    let reply = '';
    const unanswered = () => this.destroy(refusal('ECONNREFUSED', `${name}:${port}`));
    asking.on('error', () => {}).on('close', unanswered);
    // A client that heeds proxy variables names its server only later, so a refusal may follow the port.
    asking.on('data', (data) => {
      reply += data;
      if (!reply.endsWith('\r\n\r\n')) return;
      const [, status, answer, target] = reply.split(/\s/);
      reply = '';
      asking.off('close', unanswered).unref();
      if (status === '200' && !this.destroyed) return connectLate(this, Number(answer));
      asking.destroy();
      if (status !== '200') this.destroy(refusal(answer, target));
    });

    if (this.destroyed) this._undestroy(); // a socket may be connected again
    showPeer(this, host, port);
    this.connecting = true; // so that writes wait
    if (callback) this.once('connect', callback);
    return this;
  };

  // NODE_USE_ENV_PROXY is meant for children. Here it would make Node rewrite each request's path and headers.
  for (const client of [require('node:http'), require('node:https')]) {
    const { proxyEnv, ...settings } = client.globalAgent.options;
    if (proxyEnv) client.globalAgent = new client.Agent(settings);
  }

  // A fuse can turn NODE_EXTRA_CA_CERTS off. A client that names its own authorities keeps to them.
  const { createSecureContext } = tls;
  if (options.certificate) {
    tls.createSecureContext = (settings) => {
      const made = createSecureContext(settings);
      if (!settings?.ca) made.context.addCACert(options.certificate);
      return made;
    };
  }

  // A proxy of the app's own choice would take its pages out of sight.
  const { app } = electron;
  app.setProxy = async () => {};
  app.on('session-created', (session) => { session.setProxy = async () => {}; });
  const { appendSwitch } = app.commandLine;
  app.commandLine.appendSwitch = (name, ...rest) => {
    if (!/^(--)?(no-)?proxy-/.test(name)) appendSwitch.call(app.commandLine, name, ...rest);
  };

  // The native half, which `net.isOnline` and `net.online` both take when `net` is first used.
  process._linkedBinding('electron_common_net').isOnline = () => !offline;
  return (state) => { offline = state; };
};
