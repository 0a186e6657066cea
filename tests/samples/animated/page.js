const byId = (id) => document.getElementById(id);
const closed = byId('closed').attachShadow({ mode: 'closed' });
closed.innerHTML = '<link rel="stylesheet" href="style.css"><p class="slides" id="closed">Closed</p>';
const roots = [document, closed, byId('declared').shadowRoot];
const isFirst = !location.search;
const tell = (text) => (isFirst ? heard.push(text) : (opener ?? parent).postMessage(`${location.search.slice(1)} ${text}`, '*'));
window.heard = [];
window.order = [];
addEventListener('message', ({ data }) => heard.push(data));

const { finish } = Animation.prototype;
Animation.prototype.finish = function noted() {
  tell(`cut ${this.effect.target.id}`);
  finish.call(this);
};
for (const root of roots) {
  for (const name of ['transitionrun', 'transitionstart', 'transitionend', 'animationstart', 'animationend']) {
    root.addEventListener(name, ({ target }) => tell(`${name} ${target.id}`));
  }
}

function go() {
  byId('inline').style.cssText = 'transition: margin-left 600ms; margin-left: 50px';
  const began = performance.now();
  for (const [name, ms] of [['inline', 600], ['keyframes', 580], ['other', 610]]) setTimeout(() => performance.now() - began < ms - 5 && order.push(name), ms);
  clearTimeout(setTimeout(() => order.push('cleared'), 600));
  for (const root of roots) for (const it of root.querySelectorAll('p')) it.classList.add('on');
  byId('script').animate({ marginLeft: ['0px', '50px'] }, 500).finished.then(() => tell('finished script'));
  window.paused = byId('paused').animate({ marginLeft: ['0px', '50px'] }, 500);
  paused.pause();
}

document.querySelector('[data-testid=go]').onclick = go;
document.querySelector('[data-testid=load]').onclick = () => {
  byId('animation').classList.add('on');
  const limit = setTimeout(() => order.push('timed out'), 590);
  load().then(() => { clearTimeout(limit); order.push('loaded'); });
};
document.querySelector('[data-testid=late]').onclick = async () => {
  byId('fades').style.opacity = 0.5;
  for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => { setTimeout(resolve, 50); });
  byId('fades').ontransitionend = () => order.push('faded');
};
let debounce;
byId('search').oninput = () => {
  byId('search').className = 'typed';
  clearTimeout(debounce);
  debounce = setTimeout(() => order.push('searched'), 590);
};
document.querySelector('[data-testid=open]').onclick = () => {
  document.body.append(Object.assign(document.createElement('iframe'), { src: 'index.html?frame' }));
  document.body.lastChild.onload = () => window.open('index.html?window');
};
// A new window may begin to run before the runner has reached it.
const goOnceReached = () => (Symbol.for('e2e.animations') in window ? requestAnimationFrame(() => requestAnimationFrame(go)) : setTimeout(goOnceReached, 20));
if (!isFirst) onload = goOnceReached;
