// Takes from Electron, or from the hooks, the one thing that the variable LACKS names.
const { EventEmitter } = require('node:events');
const { Socket } = require('node:net');
const { afterElectronsStart, isMain, keepPrivate } = require('./hooking.cjs');

const { connect } = Socket.prototype;
// The app's script runs after the hooks have been installed.
const inTheApp = (act) => { globalThis.spoil = act; };
const LACKS = {
  'the tray binding': () => keepPrivate('electron_browser_tray'),
  'the net binding': () => keepPrivate('electron_common_net'),
  'the dialog event': () => afterElectronsStart(({ app }) => app.on('web-contents-created', (_event, contents) => contents.removeAllListeners('-run-dialog'))),
  'replaceable dialogs': () => afterElectronsStart(({ dialog }) => {
    const { showSaveDialog } = dialog;
    Object.defineProperty(dialog, 'showSaveDialog', { get: () => showSaveDialog, set() {} });
  }),
  'heard messages': () => inTheApp(({ app }) => app.on('web-contents-created', (_event, contents) => { contents.emit = EventEmitter.prototype.emit; })),
  'heard errors': () => inTheApp(() => { process.emit = EventEmitter.prototype.emit; }),
  'heard sockets': () => inTheApp(() => { Socket.prototype.connect = connect; }),
  'a proxy': () => afterElectronsStart(({ app }) => {
    app.commandLine.appendSwitch('no-proxy-server');
    app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND'); // so that nothing really gets out
  }),
  'a recent version': () => Object.defineProperty(process.versions, 'electron', { value: '29.4.6' }),
  'a sandbox': () => inTheApp(({ app }) => app.enableSandbox()),
};
if (isMain) LACKS[process.env.LACKS]();
