// Stands in for the user's settings of the system.
'use strict';
const electron = require('electron');
const { setLocale } = require('../../locale.cjs');

/** The app may still choose its own theme. Only what `system` means is changed. @param {string} colorScheme */
function setColorScheme(colorScheme) {
  const { nativeTheme } = electron;
  const set = (Object.getOwnPropertyDescriptor(nativeTheme, 'themeSource') ?? Object.getOwnPropertyDescriptor(Object.getPrototypeOf(nativeTheme), 'themeSource'))?.set;
  if (!set) throw new Error('`nativeTheme.themeSource` cannot be replaced');
  let chosen = '';
  Object.defineProperty(nativeTheme, 'themeSource', {
    get: () => chosen,
    set(source) {
      set.call(nativeTheme, source === 'system' ? colorScheme : source);
      chosen = source;
    },
  });
  nativeTheme.themeSource = 'system';
}

/** @param {{ colorScheme: string | null, locale: string | null }} settings */
function install({ colorScheme, locale }) {
  const { app } = electron;
  if (colorScheme) setColorScheme(colorScheme);
  if (!locale) return;
  setLocale(locale);
  app.getSystemLocale = () => locale;
  app.getPreferredSystemLanguages = () => [locale];
  app.getLocaleCountryCode = () => new Intl.Locale(locale).region ?? '';
}

module.exports = { install };
