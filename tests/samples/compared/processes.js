// Habits of the main process and its children.
const { app, crashReporter, dialog, ipcMain, nativeTheme, powerMonitor, powerSaveBlocker, shell } = require('electron');
const path = require('node:path');
const descend = require('./child');

crashReporter.start({ uploadToServer: false });
const logs = path.join(app.getPath('userData'), 'own-logs');
app.setPath('logs', logs);
const refusal = (attempt) => Promise.resolve().then(attempt).then(() => 'allowed', (error) => error.name);

module.exports = {
  arguments: async () => ({ argv: process.argv.slice(2), execArgv: process.execArgv }),
  'looks for a debugger': async () => ['inspect', 'inspect-brk', 'remote-debugging-port']
    .map((name) => [app.commandLine.hasSwitch(name), app.commandLine.getSwitchValue(name)]),
  'nested threads': () => descend(['thread', 'thread']),
  'fork in a thread': () => descend(['thread', 'fork']),
  'thread in a fork': () => descend(['fork', 'thread']),
  'thread in a utility process': () => descend(['utility', 'thread']),
  'single instance': async () => [app.requestSingleInstanceLock(), app.hasSingleInstanceLock()],
  paths: async () => [app.getPath('logs') === logs, app.getPath('sessionData') === app.getPath('userData'), await refusal(() => app.getPath('none'))],
  'crash reporter': async () => [crashReporter.getUploadToServer(), crashReporter.getUploadedReports()],
  power: async () => [typeof powerMonitor.getSystemIdleTime(), powerSaveBlocker.stop(powerSaveBlocker.start('prevent-app-suspension'))],
  theme: async () => nativeTheme.themeSource,
  globals: async () => Object.keys(globalThis).filter((name) => /e2e|require|playwright/i.test(name)),
  'clears its channels': async () => ipcMain.removeAllListeners().eventNames(),
  'bad arguments': () => Promise.all([
    () => shell.openExternal(), () => shell.openPath(), () => shell.showItemInFolder(), () => shell.trashItem(),
    () => shell.trashItem(path.join(logs, 'none')), () => dialog.showMessageBox({ buttons: 1 }), () => app.addRecentDocument(),
    () => app.setAsDefaultProtocolClient(), () => app.setLoginItemSettings(),
  ].map(refusal)),
};
