// For an `ipc` fixture: tells of what passes a MessagePort. Only a port with one end in the main process can be heard.
'use strict';
const { MessageChannelMain } = require('electron');
const { asData } = require('./ipc-values.cjs');
const { report } = require('./runner.cjs');
const { intercept } = require('./wrapping.cjs');

/** For an end that the main process may hold, the message in which a page gave or got the other. @type {WeakMap<object, object>} */
const carriers = new WeakMap();
/** @type {WeakMap<object, object>} */
const otherEnds = new WeakMap();
const used = new WeakSet();
/** @type {Set<object>} */
const unchecked = new Set();

/** @param {string[]} lists Of the fixture's view. @param {object} port @param {unknown[] | null} args */
function tell(lists, port, args) {
  const carrier = carriers.get(port);
  if (carrier) report('ipc', { what: 'port', json: JSON.stringify({ ...carrier, args: asData(args) }), lists, heard: args !== null });
}

/** @param {object[]} ports @param {object} carrier */
function received(ports, carrier) {
  for (const port of ports) {
    carriers.set(port, carrier);
    unchecked.add(port);
  }
}

/** @param {unknown} ports As the app gave them. @param {object} carrier */
function handedOver(ports, carrier) {
  if (Array.isArray(ports)) received(ports.map((port) => otherEnds.get(port) ?? port), carrier);
}

/** An end that the main process does not use has gone on to a page or another process. */
function tellUnheard() {
  for (const port of unchecked) if (!used.has(port)) tell(['calls', 'sent'], port, null);
  unchecked.clear();
}

function install() {
  const methods = Object.getPrototypeOf(new MessageChannelMain().port1); // Electron does not export the class
  const { start, postMessage } = methods;
  methods.start = function () { used.add(this); return start.call(this); };
  methods.postMessage = function (/** @type {any[]} */ ...given) {
    used.add(this);
    tell(['sent'], this, given.slice(0, 1));
    return postMessage.apply(this, given);
  };
  intercept(methods, (name, given, deliver, port) => {
    if (name === 'message') tell(['calls'], port, [given[0].data]);
    return deliver(...given);
  });
  // The constructor cannot be replaced, so the two ends are met as it assigns them.
  Object.defineProperty(MessageChannelMain.prototype, 'port2', {
    configurable: true,
    set(port) {
      Object.defineProperty(this, 'port2', { value: port, writable: true, enumerable: true, configurable: true });
      otherEnds.set(port, this.port1).set(this.port1, port);
    },
  });
}

module.exports = { handedOver, install, received, tellUnheard };
