// Makes `locale` the default, in a page or the main process. Chromium's `--lang` knows only the locales that it is
// translated into, and Node does not heed it.
'use strict';
const { changeNavigator } = require('../browser/dom.cjs');

function setLocale(/** @type {string} */ locale) {
  /** @param {unknown[]} given @param {number} index */
  const filled = (given, index) => Object.assign([...given], { [index]: given[index] ?? locale });
  /** @param {any} holder @param {string} name */
  const wrap = (holder, name, index = 0) => {
    holder[name] = new Proxy(holder[name], {
      apply: (real, self, given) => Reflect.apply(real, self, filled(given, index)),
      construct: (Real, given, Made) => Reflect.construct(Real, filled(given, index), Made),
    });
  };
  for (const name of Object.getOwnPropertyNames(Intl)) if (Reflect.get(Intl, name).supportedLocalesOf) wrap(Intl, name);
  for (const { prototype } of [Date, Number, BigInt, String]) {
    for (const name of Object.getOwnPropertyNames(prototype)) if (name.startsWith('toLocale')) wrap(prototype, name);
  }
  wrap(String.prototype, 'localeCompare', 1);

  changeNavigator((navigator) => {
    for (const [name, value] of Object.entries({ language: locale, languages: Object.freeze([locale]) })) {
      Object.defineProperty(Object.getPrototypeOf(navigator), name, { get: () => value, configurable: true, enumerable: true });
    }
  });
}

module.exports = { setLocale };
