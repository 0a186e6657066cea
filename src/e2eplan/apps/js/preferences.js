// Runs in Electron's main process. Stands in for the user's settings of the system.
(require, { colorScheme, locale }, setLocale) => {
  const { app, nativeTheme } = require('electron');

  if (colorScheme) {
    // The app may still choose its own theme. Only what `system` means is changed.
    const { set } = Object.getOwnPropertyDescriptor(nativeTheme, 'themeSource');
    let chosen;
    Object.defineProperty(nativeTheme, 'themeSource', {
      get: () => chosen,
      set(source) {
        set.call(nativeTheme, source === 'system' ? colorScheme : source);
        chosen = source;
      },
    });
    nativeTheme.themeSource = 'system';
  }

  if (locale) {
    setLocale(locale);
    app.getSystemLocale = () => locale;
    app.getPreferredSystemLanguages = () => [locale];
    app.getLocaleCountryCode = () => new Intl.Locale(locale).region ?? '';
  }
};
