// Runs in Electron's main process, if the plan controls the network. Leads every TCP connection to the runner's proxy,
// whichever Agent makes it. Returns the function that takes the app offline.
(require, options) => {
  const electron = require('electron');
  const { Socket } = require('node:net');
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

  const { connect } = Socket.prototype;
  Socket.prototype.connect = function connectThroughTheProxy(...given) {
    const [wanted, callback] = argumentsOf(given);
    const host = String(wanted.host || 'localhost');
    const port = Number(wanted.port);
    const spared = isLoopback(host) && !options.loopback && port !== options.port;
    if (wanted.path || !(port > 0 && port < 65536) || spared) return connect.apply(this, given);

    const fail = (code) => this.destroy(Object.assign(new Error(`connect ${code} ${host}:${port}`), {
      code, syscall: 'connect', address: host, port,
    }));
    const asking = connect.call(new Socket(), options.port, '127.0.0.1');
    const name = host.includes(':') ? `[${host}]` : encodeURI(host);
    asking.write(`OPEN ${name}:${port} ${encodeURIComponent(placeInTheApp())}\r\n\r\n`);
    let reply = '';
    asking.on('data', (data) => { reply += data; });
    asking.on('error', () => {});
    const proceed = () => {
      asking.removeAllListeners('data').removeAllListeners('close');
      const [, status, answer] = reply.match(/^\S+ (\d+) (\w+)/) ?? [];
      if (this.destroyed) return;
      if (status !== '200') fail(answer ?? 'ECONNREFUSED');
      else connect.call(this, { host: '127.0.0.1', port: Number(answer) });
    };
    asking.on('data', () => reply.includes('\r\n\r\n') && proceed()).on('close', proceed);

    if (this.destroyed) this._undestroy(); // a socket may be connected again
    this.connecting = true; // so that writes wait
    if (callback) this.once('connect', callback);
    return this;
  };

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
