const { ipcRenderer } = require('electron');

const wait = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });
const show = (id, text) => { notices.innerHTML = `<p data-testid="${id}">${text}</p>`; };
const clear = () => notices.replaceChildren();
const ask = (path, options) => fetch(`https://api.example.test/${path}`, options);
const order = () => ask('orders', { method: 'POST', body: 'milk' });
const link = (href) => document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href }));
const actions = {
  nothing() {},
  clear,
  toast() { show('error', 'No room'); wait(1500).then(clear); },
  complain: () => show('error', 'No room'),
  async 'complain-and-work'() { show('error', 'No room'); await ask('slow'); clear(); },
  async retry() {
    if ((await ask('shaky')).ok) return;
    show('error', 'Trying again');
    await ask('shaky');
    clear();
  },
  confirm() { show('note', 'Copied!'); wait(900).then(clear); },
  async 'confirm-and-undo'() { show('note', 'Saved'); await ask('slow'); clear(); },
  'confirm-and-deny'() { show('note', 'Saved'); wait(900).then(() => show('state', 'Unsaved changes')); },
  'confirm-and-blank'() { show('note', 'Saved'); wait(900).then(() => document.body.replaceChildren()); },
  remove() { list.innerHTML = '<p>Nothing here yet</p>'; },
  crash() { list.innerHTML = '<h2 data-testid="fallback">Something went wrong</h2><button>Try again</button>'; },
  spin() { list.innerHTML = '<progress></progress>'; },
  async refresh() { actions.spin(); await wait(1200); actions.remove(); },
  order,
  'order-twice': () => order().then(order),
  refetch: () => [1, 2, 3, 4].forEach(async () => { for (;;) await ask('list', { cache: 'no-store' }); }),
  async burst() { for (let round = 0; round < 12; round += 1) await ask('list'); },
  'wrong-port': () => fetch('https://api.example.test:8443/list').catch(() => {}),
  'lose-styles': () => link('app.css'),
  'own-styles': () => link('custom.css'),
  'spare-styles'() { document.head.insertAdjacentHTML('beforeend', `<style>${'p { margin: 0 }'.repeat(12)}</style>`); link('spare.css'); },
  'ready-again': () => ipcRenderer.send('ready'),
};
for (const [name, act] of Object.entries(actions)) {
  const button = Object.assign(document.createElement('button'), { textContent: name, onclick() { out.textContent = 'done'; act(); } });
  button.dataset.testid = name;
  document.body.append(button);
}
ipcRenderer.send('ready');
ipcRenderer.send('loaded');
