// Does things where a plan does not look first: in the main process, on a port, in a view.
const { app, BrowserWindow, MessageChannelMain, WebContentsView, ipcMain, net } = require('electron');
const http = require('node:http');

let window;
const url = `${process.env.API}/track`;
const sent = (request) => new Promise((resolve) => { request.on('response', (reply) => reply.on('data', () => {}).on('end', resolve)).end(); });
const handlers = {
  fetch: () => fetch(`${url}?fetch`, { method: 'POST' }).then(() => {}),
  http: () => sent(http.request(`${url}?http`, { method: 'POST' })),
  'net-fetch': () => net.fetch(`${url}?net-fetch`, { method: 'POST' }).then(() => {}),
  'net-request': () => sent(net.request({ url: `${url}?net-request`, method: 'POST' })),
  'give-port': ({ sender }) => {
    const { port1, port2 } = new MessageChannelMain();
    port1.on('message', () => {}).start();
    sender.postMessage('port', null, [port2]);
  },
  'give-both': ({ sender }) => {
    const { port1, port2 } = new MessageChannelMain();
    sender.postMessage('port', null, [port1, port2]);
  },
  view: () => {
    const view = new WebContentsView();
    window.contentView.addChildView(view);
    view.setBounds({ x: 400, y: 300, width: 200, height: 100 });
    return view.webContents.loadURL('data:text/html,<title>Side</title><p data-testid="error">It failed');
  },
};
for (const [channel, handler] of Object.entries(handlers)) ipcMain.handle(channel, handler);

app.whenReady().then(() => {
  window = new BrowserWindow({ width: 800, height: 600, webPreferences: { nodeIntegration: true, contextIsolation: false } });
  window.loadFile('index.html');
});
