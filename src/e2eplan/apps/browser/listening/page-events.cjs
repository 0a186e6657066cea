// Runs first in each page. What would show on the user's desktop is reported instead.
const { keepEval } = require('../evaluation.cjs');
const { formatLoggedObjects } = require('./logged-objects.cjs');
const { printedContent } = require('./printing.cjs');

/** The world of a page's preloads gets this too. */
function prepareWorld() {
  keepEval();
  formatLoggedObjects();
  if (!window.Notification) return;
  const { debug } = console;
  const { stringify } = JSON;
  const { setTimeout, Notification: Real } = window;
  const defaults = { body: '', tag: '', icon: '', lang: '', dir: 'auto', data: null, requireInteraction: false, silent: null };
  /** @param {any} notification @param {string} type */
  const fire = (notification, type) => setTimeout(() => {
    const event = new Event(type);
    notification.dispatchEvent(event);
    notification[`on${type}`]?.(event);
  });
  /** @type {any} */ (window).Notification = class Notification extends EventTarget {
    static get permission() { return Real.permission; }

    static requestPermission(/** @type {any[]} */ ...given) { return Real.requestPermission(...given); }

    #open = true;

    /** @param {unknown} title @param {NotificationOptions | undefined} options */
    constructor(title, options) {
      super();
      const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
      const shown = Object.assign(this, defaults, Object.fromEntries(given), { title: String(title) });
      const line = `e2e:notification ${stringify({ title: shown.title, body: String(shown.body) })}`;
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

/** Chromium tells nobody of an error whose event the page cancels. */
function reportSilencedErrors() {
  const { error: log } = console;
  const { setTimeout } = window;
  /** @param {Event} event @param {any} error */
  function follow(event, error) {
    if (event.isTrusted) setTimeout(() => event.defaultPrevented && log(`Uncaught (silenced) ${error?.stack ?? error?.message ?? error}`));
  }
  // One without an `error` is a notice of the browser's own, as of a ResizeObserver's loop.
  addEventListener('error', (event) => event.error && follow(event, event.error));
  addEventListener('unhandledrejection', (event) => follow(event, event.reason));
}

function preparePage() {
  prepareWorld();
  reportSilencedErrors();
  const { debug } = console;
  const { stringify } = JSON;
  window.print = function print() {
    debug(`e2e:printed ${stringify({ url: location.href.slice(0, 2000), silent: false, printer: null, ...printedContent() })}`);
  };
}

module.exports = { preparePage, prepareWorld };
