// Turns a feature of Chromium's off from Electron's main process, whatever the app itself sets later.
'use strict';

const SWITCH = 'disable-features';

/** @param {string} feature */
function disableFeature(feature) {
  const { commandLine } = require('electron').app;
  const { appendSwitch } = commandLine;
  commandLine.appendSwitch = (name, ...given) => {
    if (name.replace(/^--/, '') === SWITCH) appendSwitch.call(commandLine, name, [given[0], feature].filter(Boolean).join());
    else appendSwitch.call(commandLine, name, ...given);
  };
  commandLine.appendSwitch(SWITCH, commandLine.getSwitchValue(SWITCH));
}

module.exports = { disableFeature };
