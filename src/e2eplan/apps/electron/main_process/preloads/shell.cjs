// Runs before the app's preloads, which have their own `shell`, out of the main process's reach.
'use strict';
const { ipcRenderer, shell } = require('electron');

if (shell) {
  shell.openExternal = async (url) => ipcRenderer.send('e2e:opened', url);
  shell.openPath = async (path) => {
    ipcRenderer.send('e2e:opened', path);
    return require('node:fs').existsSync(path) ? '' : 'Failed to open path';
  };
  shell.trashItem = (path) => ipcRenderer.invoke('e2e:trash', path);
  shell.showItemInFolder = (path) => ipcRenderer.send('e2e:opened', path);
}
