// Runs in each page, and in the world of its preloads. Notifications are reported, not shown on the user's desktop.
if (window.Notification) {
  const { debug } = console;
  const defaults = { body: '', tag: '', icon: '', lang: '', dir: 'auto', data: null, requireInteraction: false, silent: null };
  const fire = (notification, type) => setTimeout(() => {
    const event = new Event(type);
    notification.dispatchEvent(event);
    notification[`on${type}`]?.(event);
  });
  window.Notification = class Notification extends EventTarget {
    static permission = 'granted';

    static async requestPermission(callback) {
      callback?.('granted');
      return 'granted';
    }

    #open = true;

    constructor(title, options) {
      super();
      const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
      Object.assign(this, defaults, Object.fromEntries(given), { title: String(title) });
      debug(`e2e:notification ${JSON.stringify({ title: this.title, body: String(this.body) })}`);
      fire(this, 'show');
    }

    close() {
      if (this.#open) fire(this, 'close');
      this.#open = false;
    }
  };
}
