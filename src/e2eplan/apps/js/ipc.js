// Runs in Electron's main process before the app's first line, for an `ipc` fixture. Returns what the runner calls later.
// It sits where messages leave Electron's native code, so it sees them whichever emitter the app listens on, if any.
// It leaves out Electron's own messages, and cannot see `sendToHost`, ports, service workers or utility processes.
(require, report, plain, channels) => {
  const { app, BrowserWindow, ipcMain, webContents } = require('electron');
  const { getHiddenValue } = process._linkedBinding('electron_common_v8_util');
  const KINDS = new Map([['-ipc-invoke', 'invoke'], ['-ipc-message', 'send'], ['-ipc-message-sync', 'sendSync'], ['-ipc-ports', 'postMessage']]);
  const kept = new Map();
  let handled = new Set(channels);
  let calls = 0;

  const tell = (what, told, more) => report('ipc', { what, json: JSON.stringify(told), ...more });
  const isApps = (channel, contents) => !channel.startsWith('e2e:') && !contents?.getURL().startsWith('devtools://');
  const isKnown = (channel) => ipcMain._invokeHandlers?.has(channel) || ipcMain.listenerCount(channel);
  const living = (contents) => (contents && !contents.isDestroyed() ? contents : null);
  function message(kind, channel, args, contents) {
    const window = contents && BrowserWindow.fromWebContents(contents);
    const titled = window && !window.isDestroyed() && window.webContents === contents ? window : contents;
    return { channel, kind, args: plain(args), window: titled?.getTitle() ?? null };
  }

  function hearReply(event, kind, number) {
    const native = event._replyChannel;
    event._replyChannel = {
      sendReply(reply) {
        const sent = native.sendReply(reply); // first, as it throws for a value that cannot be sent
        const { result, error = null } = kind === 'invoke' ? reply : { result: reply };
        tell('reply', { result: plain([result])[0], error }, { number });
        return sent;
      },
    };
  }
  function tap(emitter) {
    const { emit } = emitter;
    emitter.emit = (name, ...given) => {
      const deliver = () => emit.call(emitter, name, ...given);
      const kind = KINDS.get(name);
      if (!kind) return deliver();
      // Older versions emit on the webContents, and say in an argument whether the message is Electron's own.
      const [event, ...rest] = given;
      const [internal, channel, args] = typeof rest[0] === 'boolean' ? rest : [getHiddenValue(event, 'internal'), ...rest];
      const contents = living(event.sender);
      if (internal || !isApps(channel, contents)) return deliver();
      const number = ++calls;
      const keeps = handled.has(channel);
      if (keeps) kept.set(number, { event, kind, deliver });
      if (kind === 'invoke' || kind === 'sendSync') hearReply(event, kind, number);
      tell('call', message(kind, channel, kind === 'postMessage' ? [args] : args, contents), { number, kept: keeps, known: [...handled].filter(isKnown) });
      return keeps || deliver();
    };
  }
  app.on('session-created', tap);
  app.on('web-contents-created', (_event, contents) => tap(contents));

  // `webContents.send`, `sendToFrame` and `event.reply` all end in these two.
  const frames = process._linkedBinding('electron_browser_web_frame_main').WebFrameMain.prototype;
  const { _send: send, _postMessage: post } = frames;
  function sent(frame, kind, channel, args) {
    const contents = living(webContents.fromFrame(frame));
    if (isApps(channel, contents)) tell('sent', message(kind, channel, args, contents));
  }
  frames._send = function tappedSend(internal, channel, args) {
    send.call(this, internal, channel, args);
    if (!internal) sent(this, 'send', channel, args);
  };
  frames._postMessage = function tappedPost(...given) {
    post.apply(this, given);
    sent(this, 'postMessage', given[0], [given[1]]);
  };

  return {
    handle: (newer) => { handled = new Set(newer); },
    answer(number, outcome) {
      const { event, kind, deliver } = kept.get(number);
      kept.delete(number);
      if (!outcome) setImmediate(deliver); // outside our call, so that what a listener throws is uncaught
      else if (kind === 'sendSync') event._replyChannel.sendReply(outcome.result);
      else if (kind === 'invoke') event._replyChannel.sendReply(outcome.error === null ? { result: outcome.result } : { error: `Error: ${outcome.error}` });
    },
    ping: () => {},
  };
};
