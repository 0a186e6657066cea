const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve));

class Page {
  static async afterPopup() {}
  static beforeLeaving() {}
}

const own = {
  async frames() {
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: 'second.html#frame' }));
    await Promise.all([event(frame, 'load'), event(new Worker('worker.js'), 'message')]);
    debugger;
  },
  async popup() {
    window.popup = open('second.html#popup');
    await event(window.popup, 'load');
    window.popup.close();
  },
  after: () => Page.afterPopup(),
  leave() {
    Page.beforeLeaving();
    location.search = 'again';
    return new Promise(() => {});
  },
};

for (const name of [...Object.keys(own), 'closed', 'destroyed', 'children', 'relaunch']) {
  const button = document.body.appendChild(document.createElement('button'));
  button.textContent = button.dataset.testid = name;
  button.onclick = async () => {
    await (own[name] ?? act)(name);
    out.textContent = name;
  };
}
inline();
