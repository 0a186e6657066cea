// Runs in each page, and in the world of its preloads. Notifications are reported, not shown on the user's desktop.
if (window.Notification) {
  const { debug } = console;
  const { stringify } = JSON;
  const { setTimeout, Notification: Real } = window;
  const defaults = { body: '', tag: '', icon: '', lang: '', dir: 'auto', data: null, requireInteraction: false, silent: null };
  const fire = (notification, type) => setTimeout(() => {
    const event = new Event(type);
    notification.dispatchEvent(event);
    notification[`on${type}`]?.(event);
  });
  window.Notification = class Notification extends EventTarget {
    static get permission() { return Real.permission; }

    static requestPermission(...given) { return Real.requestPermission(...given); }

    #open = true;

    constructor(title, options) {
      super();
      const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
      Object.assign(this, defaults, Object.fromEntries(given), { title: String(title) });
      const line = `e2e:notification ${stringify({ title: this.title, body: String(this.body) })}`;
      if (Real.permission !== 'granted') fire(this, 'error');
      // Electron asks the app's permission handler about each one.
      else Real.requestPermission().then((reply) => { if (reply === 'granted') { debug(line); fire(this, 'show'); } });
    }

    close() {
      if (this.#open) fire(this, 'close');
      this.#open = false;
    }
  };
}
