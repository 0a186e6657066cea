// Makes Electron 41 differ as Electron 45 is known to, in each part that the hooks have to do with.
const { EventEmitter } = require('node:events');
const { promises } = require('node:fs');
const { afterElectronsStart, isCalledByElectron, isMain, keepPrivate } = require('./hooking.cjs');

const CHANGES = {
  'popups are native'({ Menu }) {
    delete Menu.prototype.popupAt;
    delete Menu.prototype.closePopupAt;
  },

  'windows get the menu with no call of setMenu'({ BaseWindow: { prototype }, Menu }) {
    const { setMenu } = prototype;
    const natively = (real) => function withoutTheCall(...given) {
      const replaced = prototype.setMenu;
      prototype.setMenu = setMenu;
      try { return real.apply(this, given); } finally { prototype.setMenu = replaced; }
    };
    prototype._init = natively(prototype._init);
    Menu.setApplicationMenu = natively(Menu.setApplicationMenu);
  },

  'messages reach their handlers before any session hears of them'({ app }) {
    app.on('session-created', (session) => {
      let { emit } = session;
      const dispatch = (name, event, ...rest) => {
        Object.defineProperty(event, '_replyChannel', { writable: false, configurable: false });
        return EventEmitter.prototype.emit.call(session, name, event, ...rest);
      };
      Object.defineProperty(session, 'emit', {
        get: () => ((current) => (name, ...rest) => (/^-ipc-/.test(name) ? dispatch(name, ...rest) : current.call(session, name, ...rest)))(emit),
        set(replaced) { emit = replaced; },
      });
    });
  },

  'printing is native'({ app }) {
    app.on('web-contents-created', (_event, contents) => { Object.defineProperty(contents, '_print', { value: undefined }); });
  },

  'sandboxed preloads are not read through Node'() {
    const real = promises.readFile;
    let replaced = real;
    Object.defineProperty(promises, 'readFile', { get: () => (isCalledByElectron() ? real : replaced), set(given) { replaced = given; } });
  },

  'the clipboard is asynchronous'(electron) {
    const { clipboard } = electron;
    const old = { ...clipboard };
    class ClipboardItem {
      #parts;

      constructor(parts) { this.#parts = parts; }

      get types() { return Object.keys(this.#parts); }

      async getType(type) { return new Blob([await this.#parts[type]], { type }); }
    }
    const textOf = async ([item], type) => (item.types.includes(type) ? (await item.getType(type)).text() : undefined);
    for (const name of Object.keys(clipboard)) delete clipboard[name];
    Object.assign(clipboard, {
      clear: () => old.clear(),
      has: async (type) => old.availableFormats().includes(type),
      read: async () => [new ClipboardItem({ 'text/plain': old.readText() })],
      readText: async () => old.readText(),
      writeText: async (text) => old.writeText(text),
      write: async (items) => old.write(JSON.parse(JSON.stringify({ text: await textOf(items, 'text/plain'), html: await textOf(items, 'text/html') }))),
    });
    electron.ClipboardItem = ClipboardItem;
  },
};

if (isMain) {
  keepPrivate('electron_browser_dialog'); // which takes other arguments
  afterElectronsStart((electron) => Object.values(CHANGES).forEach((change) => change(electron)));
}
