const byId = (id) => document.getElementById(id);
const closed = byId('closed').attachShadow({ mode: 'closed' });
closed.innerHTML = '<link rel="stylesheet" href="style.css"><p class="slides" id="closed">Closed</p>';
const roots = [document, closed, byId('declared').shadowRoot];
const isFirst = !location.search;
const tell = (text) => (isFirst ? heard.push(text) : (opener ?? parent).postMessage(`${location.search.slice(1)} ${text}`, '*'));
window.heard = [];
window.order = [];
addEventListener('message', ({ data }) => heard.push(data));

for (const root of roots) {
  for (const name of ['transitionrun', 'transitionstart', 'transitionend', 'animationstart', 'animationiteration', 'animationend']) {
    root.addEventListener(name, ({ target }) => tell(`${name} ${target.id}`));
  }
}

function go() {
  byId('inline').style.cssText = 'transition: margin-left 950ms; margin-left: 50px';
  setTimeout(() => order.push('control'), 400);
  for (const [name, ms] of [['inline', 950], ['keyframes', 940], ['by chance', 930]]) setTimeout(() => order.push(name), ms);
  clearTimeout(setTimeout(() => order.push('cleared'), 950));
  for (const root of roots) for (const it of root.querySelectorAll('p')) it.classList.add('on');
  byId('script').animate({ marginLeft: ['0px', '50px'] }, 60_000).finished.then(() => tell('finished script'));
  window.paused = byId('paused').animate({ marginLeft: ['0px', '50px'] }, 60_000);
  paused.pause();
}

document.querySelector('[data-testid=go]').onclick = go;
document.querySelector('[data-testid=open]').onclick = () => {
  document.body.append(Object.assign(document.createElement('iframe'), { src: 'index.html?frame' }));
  document.body.lastChild.onload = () => window.open('index.html?window');
};
if (!isFirst) onload = () => requestAnimationFrame(() => requestAnimationFrame(go));
