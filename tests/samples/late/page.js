const say = (text) => { out.textContent = text; };
const show = (id, ms, role = 'none') => {
  notices.innerHTML = `<p data-testid="${id}" role="${role}">the ${id}</p>`;
  if (ms) setTimeout(() => notices.replaceChildren(), ms);
};
const post = (path) => fetch(`https://api.example.test/${path}`, { method: 'POST' });
const actions = {
  nothing() {},
  save: () => inMain('save').catch(() => show('error')),
  discard: () => inMain('discard'),
  approve: () => inMain('approve'),
  'error-later': () => setTimeout(show, 300, 'error'),
  'passing-error': () => setTimeout(show, 300, 'error', 3000),
  flicker: () => setTimeout(show, 200, 'error', 200),
  'throw-later': () => setTimeout(() => null.length, 400),
  debounce(ms) { clearTimeout(actions.pending); actions.pending = setTimeout(show, ms, 'error'); },
  'quick-debounce': () => [1, 2].forEach(() => actions.debounce(800)),
  'short-toast': () => show('toast', 700),
  'long-toast': () => show('toast', 4000),
  pay: () => post('pay').then(() => setTimeout(post, 300, 'pay')),
  like: () => post('like').then((reply) => reply.ok || say('idle')),
  'silenced-error'() { window.onerror = () => true; null.length; },
  'silenced-notice'() { window.onerror = () => true; dispatchEvent(new ErrorEvent('error', { cancelable: true })); },
  autosave: () => setTimeout(() => localStorage.setItem('draft', 'kept'), 1000),
  unheard: () => toMain('sav'),
  'error-at-once': () => show('error', 1500),
  'error-and-more'() {
    show('error', 3000);
    setTimeout(say, 400, 'ready');
    setTimeout(() => out.insertAdjacentHTML('afterend', '<p role="tooltip">a hint</p>'), 2900);
  },
  'short-error': () => setTimeout(show, 200, 'error', 600),
  'alert-and-more'() { show('error', 1000, 'alert'); setTimeout(say, 900, 'ready'); },
  'short-alert': () => show('error', 450, 'alert'),
  'fading-error'() { show('error'); notices.firstChild.animate({ opacity: [0, 0, 1, 1, 1, 1, 0] }, { duration: 3000, fill: 'forwards' }); },
  search() { show('spinner', 1000); setTimeout(say, 1000, 'found'); },
  refresh() { show('spinner'); post('like').then(() => notices.replaceChildren()); },
  'open-dialog': () => setTimeout(() => { show('dialog'); notices.onclick = () => setTimeout(() => notices.replaceChildren(), 800); }, 300),
  'toast-and-child': () => inMain('spawn', 'setInterval(() => {}, 1000)').then(() => show('toast', 1500)),
  'child-that-fails': () => inMain('spawn', 'setTimeout(() => console.log("no"), 500); setInterval(() => {}, 1000)').then(() => show('toast')),
  'submit-empty'() { notices.innerHTML = '<form><input name="title" required></form>'; notices.firstChild.requestSubmit(); },
  'load-again': () => location.reload(),
  sync: () => inMain('sync'),
  held: () => post('held'),
  slow: () => post('slow'),
  listen: () => new EventSource('https://api.example.test/events'),
  poll() { (function again() { setTimeout(() => post('pay').then(again), 300); }()); },
};
for (const [name, act] of Object.entries(actions)) {
  const button = Object.assign(document.createElement('button'), { textContent: name, onclick() { say('done'); act(); } });
  button.dataset.testid = name;
  document.body.append(button);
}

(function tick() { time.textContent = Date.now(); setTimeout(tick, 250); }());
(function draw() { requestAnimationFrame(draw); }());
window.onChildOutput?.(() => notices.replaceChildren());
if (location.hash) show('error', 3500, location.hash.slice(1));
