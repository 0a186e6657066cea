// Habits of sessions: permissions, protocols and preloads.
const path = require('node:path');
const inPage = require('./page');

const preload = path.join(__dirname, 'preload.js');
const preloaded = ({ run }) => run(() => window.preloaded);
const permissions = ({ run }) => run(async () => ({
  state: (await navigator.permissions.query({ name: 'geolocation' })).state,
  notifications: [Notification.permission, await Notification.requestPermission()],
  media: await navigator.mediaDevices.getUserMedia({ audio: true }).then(() => 'given', (error) => error.name),
  screen: await navigator.mediaDevices.getDisplayMedia().then(() => 'given', (error) => error.name),
}));
const refuseRequests = (session) => session.setPermissionRequestHandler((_contents, _permission, reply) => reply(false));

module.exports = {
  'refuses requests': inPage(permissions, { prepare: refuseRequests }),
  'refuses everything': inPage(permissions, {
    prepare(session) { refuseRequests(session); session.setPermissionCheckHandler(() => false); },
  }),
  'protocol and web requests': inPage(async ({ run, session }) => {
    const seen = [];
    session.webRequest.onBeforeRequest(({ url }, reply) => { seen.push(url); reply({ cancel: url.endsWith('barred') }); });
    const replies = await run(() => Promise.all(['echo', 'barred'].map(
      (name) => fetch(name, { method: 'POST', body: 'sent' }).then((reply) => reply.text(), (error) => error.name),
    )));
    return { replies, seen: seen.sort() };
  }),
  'service worker': inPage(async ({ run, session }) => {
    session.protocol.unhandle('app');
    session.protocol.handle('app', () => new Response('onmessage = (it) => it.source.postMessage(3)', { headers: { 'content-type': 'text/javascript' } }));
    return run(async () => {
      await navigator.serviceWorker.register('worker.js');
      (await navigator.serviceWorker.ready).active.postMessage('');
      return new Promise((resolve) => { navigator.serviceWorker.onmessage = ({ data }) => resolve(data); });
    });
  }),
  'cancels a download': inPage(({ contents, session }) => new Promise((resolve) => {
    session.once('will-download', (event, item) => { resolve(item.getMimeType()); event.preventDefault(); });
    contents.downloadURL('data:text/plain,note');
  })),
  'sandboxed preload': inPage(preloaded, { preload }),
  'module preload': inPage(preloaded, { preload: `${__dirname}/preload.mjs`, sandbox: false }),
  'session preloads': inPage(
    async (page) => [await preloaded(page), page.session.getPreloads()],
    { prepare: (session) => session.setPreloads([preload]) },
  ),
};
