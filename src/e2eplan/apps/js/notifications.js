// Runs in each page. Its notifications are reported, not shown on the user's desktop.
(mark) => {
  if (!window.Notification) return;
  const { debug } = console;
  window.Notification = class Notification extends EventTarget {
    static permission = 'granted';

    static async requestPermission(callback) {
      callback?.('granted');
      return 'granted';
    }

    constructor(title, options = {}) {
      super();
      Object.assign(this, { body: '', ...options, title });
      debug(mark + JSON.stringify({ title: String(title), body: String(this.body) }));
    }

    close() {}
  };
};
