// For an `ipc` fixture: tells of each message between the pages and the main process, and keeps those that the plan answers.
// It cannot see `sendToHost`, service workers or utility processes.
'use strict';
const { app, BrowserWindow, ipcMain, webContents } = require('electron');
const path = require('node:path');
const ports = require('./ipc-ports.cjs');
const { asData, canBeSent } = require('./ipc-values.cjs');
const { addPreloads } = require('./preloads.cjs');
const { report, reportGap } = require('./runner.cjs');
const { intercept } = require('./wrapping.cjs');

/** @typedef {{ result: unknown, error: string | null } | null} Outcome Null leaves the call to the app. */
/** @typedef {(event: any, ...given: any[]) => unknown} Handler */

const ECHO = 'e2e:echo';
const unheard = new Set(['send', 'postMessage', 'invoke', 'sendSync', 'returnValue', 'reply']);
/** @type {Set<string>} */
let stubbed = new Set();
/** @type {Map<number, (outcome: Outcome) => void>} */
const kept = new Map();
/** For each event, what the app is given for it, and the deliveries that wait. @type {WeakMap<object, { shown: object, waiting: (() => void)[] | null }>} */
const messages = new WeakMap();
/** @type {WeakMap<Electron.IpcMain, ReturnType<typeof tapHandlers>>} */
const tapped = new WeakMap();
/** @type {Set<string>} */
const handled = new Set();
let count = 0;

/** @param {string} what @param {object} told @param {object} [more] */
const tell = (what, told, more) => report('ipc', { what, json: JSON.stringify(told), ...more });
/** @param {string} channel @param {Electron.WebContents} contents */
const isTheApps = (channel, contents) => !channel.startsWith('e2e:') && (contents.isDestroyed() || !contents.getURL().startsWith('devtools://'));

/** The channels of one emitter that have a listener or a handler. @param {Electron.IpcMain} ipc */
const channelsOf = (ipc) => [...ipc.eventNames(), ...tapped.get(ipc)?.channels() ?? []].map(String);

/** Tells of the channels that the app has begun to handle. */
function tellHandled() {
  const pages = webContents.getAllWebContents().filter((contents) => !contents.isDestroyed() && !contents.isCrashed());
  const own = pages.flatMap((contents) => [contents, ...contents.mainFrame?.framesInSubtree ?? []]).map((it) => it.ipc);
  const catchesAll = pages.some((contents) => hearsEveryMessage(contents, 'send') || hearsEveryMessage(contents, 'sendSync'));
  noteHandled([...[ipcMain, ...own].flatMap(channelsOf), ...catchesAll ? stubbed : []]);
}

/** @param {string[]} found */
function noteHandled(found) {
  const channels = found.filter((channel) => !handled.has(channel));
  for (const channel of channels) handled.add(channel);
  if (channels.length) tell('handled', { channels });
}

/** @param {Electron.WebContents} contents @param {string} kind */
const hearsEveryMessage = (contents, kind) => kind !== 'postMessage' && contents.listenerCount(kind === 'send' ? 'ipc-message' : 'ipc-message-sync') > 0;

/** Whether the app would get this message that is no `invoke`. @param {string} kind @param {string} channel @param {any} event */
const hasListener = (kind, channel, { sender, senderFrame }) => hearsEveryMessage(sender, kind)
  || [ipcMain, sender.ipc, senderFrame?.ipc].some((ipc) => ipc?.listenerCount(channel));

/** @param {string} kind @param {string} channel @param {unknown[]} args @param {Electron.WebContents} contents */
function describe(kind, channel, args, contents) {
  const window = contents.isDestroyed() ? null : BrowserWindow.fromWebContents(contents);
  const titled = window && !window.isDestroyed() && window.webContents === contents ? window : contents;
  return { channel, kind, args: asData(args), window: titled.isDestroyed() ? null : titled.getTitle() };
}

/** @param {string} kind @param {string} channel @param {unknown[]} args @param {Electron.WebContents} contents @param {() => boolean} isHandled */
function hearCall(kind, channel, args, contents, isHandled) {
  const number = ++count;
  const isTold = isTheApps(channel, contents);
  const isKept = isTold && stubbed.has(channel);
  if (channel === ECHO) unheard.delete(kind);
  const hasHandler = isKept && isHandled();
  if (hasHandler) noteHandled([channel]);
  if (isTold) tell('call', describe(kind, channel, args, contents), { number, kept: isKept, handled: hasHandler });
  return {
    /** @type {Promise<Outcome> | null} */
    outcome: isKept ? new Promise((resolve) => { kept.set(number, resolve); }) : null,
    /** @param {unknown} result @param {string | null} error */
    replied(result, error = null) {
      if (channel === ECHO && kind === 'sendSync') unheard.delete('returnValue');
      if (isTold) tell('reply', { result: asData([result])[0], error }, { number });
    },
  };
}

/** Electron's `returnValue` cannot be redefined, so the app gets a view of the event. @param {any} event @param {(value: unknown) => void} hear */
const hearingReturnValue = (event, hear) => new Proxy(event, {
  get: (_event, key) => (key === 'preventDefault' ? () => event.preventDefault() : event[key]),
  set(_event, key, value) {
    event[key] = value; // first, as it throws for a value that cannot be sent
    if (key === 'returnValue') hear(value);
    return true;
  },
});

/** Called where a message that is no `invoke` first shows. @param {string} kind @param {string} channel @param {any} event @param {unknown[]} args */
function hearMessage(kind, channel, event, args) {
  const { outcome, replied } = hearCall(kind, channel, args, event.sender, () => hasListener(kind, channel, event));
  /** @type {NonNullable<ReturnType<typeof messages.get>> & { shown: any }} */
  const message = { shown: kind === 'sendSync' ? hearingReturnValue(event, replied) : event, waiting: outcome && [] };
  messages.set(event, message);
  outcome?.then((stub) => setImmediate(() => { // in a turn of its own, so that what a listener throws is uncaught
    const { waiting } = message;
    message.waiting = null;
    if (!stub) waiting?.forEach((deliver) => deliver());
    else if (kind === 'sendSync') message.shown.returnValue = stub.result;
  }));
}

/** @param {any[]} given An event, and what goes with it. @param {(...given: any[]) => boolean} deliver */
function passOn([event, ...rest], deliver) {
  const { shown = event, waiting } = messages.get(event) ?? {};
  return waiting ? waiting.push(() => deliver(shown, ...rest)) > 0 : deliver(shown, ...rest);
}

/** @param {string} channel @param {() => Handler | undefined} appsHandler @returns {Handler} */
const invoker = (channel, appsHandler) => async (event, ...args) => {
  const { outcome, replied } = hearCall('invoke', channel, args, event.sender, () => Boolean(appsHandler()));
  const askTheApp = () => {
    const handler = appsHandler();
    if (channel === ECHO) return null;
    if (!handler) throw new Error(`No handler registered for '${channel}'`);
    return handler(event, ...args);
  };
  try {
    const stub = outcome && await outcome;
    if (stub && stub.error !== null) throw new Error(stub.error);
    const result = stub ? stub.result : await askTheApp();
    if (canBeSent(result)) replied(result);
    else replied(null, 'Error: An object could not be cloned.');
    return result;
  } catch (error) {
    replied(null, String(error));
    throw error;
  }
};

/** Electron is given handlers of ours, which call the app's. @param {Electron.IpcMain} ipc */
function tapHandlers(ipc) {
  const [handle, removeHandler] = [ipc.handle.bind(ipc), ipc.removeHandler.bind(ipc)];
  /** @type {Map<string, Handler>} */
  const apps = new Map();
  const expected = new Set();
  /** @param {string} channel */
  function register(channel) {
    removeHandler(channel);
    if (apps.has(channel) || expected.has(channel)) handle(channel, invoker(channel, () => apps.get(channel)));
  }
  ipc.handle = (channel, handler) => {
    if (apps.has(channel)) handle(channel, handler); // which throws, in Electron's words
    if (typeof handler !== 'function') throw new TypeError(`Expected handler to be a function, but found type '${typeof handler}'`);
    apps.set(channel, handler);
    if (stubbed.has(channel)) noteHandled([channel]); // now, as it may be removed again
    register(channel);
  };
  ipc.handleOnce = (channel, handler) => ipc.handle(channel, (...given) => { ipc.removeHandler(channel); return handler(...given); });
  ipc.removeHandler = (channel) => { apps.delete(channel); register(channel); };
  return {
    channels: () => apps.keys(),
    /** So that a call is heard although the app has no handler for it. @param {string} channel */
    expect(channel) { expected.add(channel); register(channel); },
  };
}

/** @param {Electron.IpcMain} ipc */
function tapEmitter(ipc) {
  if (tapped.has(ipc)) return;
  tapped.set(ipc, tapHandlers(ipc));
  intercept(ipc, (channel, given, deliver) => {
    const [event, ...args] = given;
    if (!event?.sender?.isDestroyed) return deliver(...given); // the app itself emits it
    if (event.ports && !messages.has(event)) {
      ports.received(event.ports, describe('port', channel, [], event.sender));
      hearMessage('postMessage', channel, event, args);
    }
    return passOn(given, deliver);
  });
}

const tappedClasses = new WeakSet();
let isSending = false;

/** @param {Electron.WebContents | Electron.WebFrameMain} sender @param {(sender: any) => Electron.WebContents | undefined} contentsOf */
function tapSending(sender, contentsOf) {
  const methods = Object.getPrototypeOf(sender);
  if (tappedClasses.has(methods)) return;
  tappedClasses.add(methods);
  for (const name of ['send', 'postMessage', 'sendToFrame'].filter((it) => it in methods)) {
    const real = methods[name];
    /** @this {unknown} @param {any[]} given */
    methods[name] = function send(...given) {
      if (isSending) return real.apply(this, given); // some versions build one of these on another
      isSending = true;
      let outcome;
      try { outcome = real.apply(this, given); } finally { isSending = false; }
      const [channel, ...rest] = given.slice(name === 'sendToFrame' ? 1 : 0);
      const [kind, args] = name === 'postMessage' ? [name, [rest[0]]] : ['send', rest];
      const contents = contentsOf(this);
      if (channel === ECHO) unheard.delete('reply');
      if (name === 'postMessage' && contents) ports.handedOver(rest[1], describe('port', channel, [], contents));
      if (outcome !== false && contents && isTheApps(channel, contents) && (kind !== 'send' || canBeSent(args))) {
        tell('sent', describe(kind, channel, args, contents));
      }
      return outcome;
    };
  }
}

/** @param {Electron.WebFrameMain | null} frame */
function tapFrame(frame) {
  if (!frame) return;
  tapEmitter(frame.ipc);
  tapSending(frame, (it) => webContents.fromFrame(it));
}

/** @param {Electron.WebContents} contents */
function tapContents(contents) {
  tapEmitter(contents.ipc);
  tapSending(contents, (it) => it);
  tapFrame(contents.mainFrame);
  contents.on('frame-created', (_event, { frame }) => tapFrame(frame));
  intercept(contents, (name, given, deliver) => {
    if (name !== 'ipc-message' && name !== 'ipc-message-sync') return deliver(...given);
    const [event, channel, ...args] = given;
    if (channel === 'e2e:will-invoke') tapped.get(ipcMain)?.expect(args[0]);
    hearMessage(name === 'ipc-message' ? 'send' : 'sendSync', channel, event, args);
    return passOn(given, deliver);
  });
  // Our preload sends one message of each kind, and waits for the last, so all have come by the time that the page is ready.
  contents.ipc.on(ECHO, (event) => { event.returnValue = null; event.reply?.(ECHO); });
  contents.on('dom-ready', tellHandled);
  contents.on('dom-ready', () => reportGap('ipc', unheard.size ? `a test of \`${[...unheard][0]}\` was not heard` : null));
}

/** @param {string[]} channels */
function stubChannels(channels) {
  stubbed = new Set(channels);
  for (const channel of channels) tapped.get(ipcMain)?.expect(channel);
}

/** @param {string[]} channels Those that the plan answers. */
function install(channels) {
  tapEmitter(ipcMain);
  ports.install();
  stubChannels(channels);
  addPreloads(path.join(__dirname, 'preloads', 'ipc.cjs'));
  app.on('web-contents-created', (_event, contents) => tapContents(contents));
}

const calls = {
  stubChannels,
  catchUpIpc() { tellHandled(); ports.tellUnheard(); },
  /** @param {number} number @param {Outcome} outcome */
  answerCall(number, outcome) { kept.get(number)?.(outcome); kept.delete(number); },
};
module.exports = { install, calls };
