const { contextBridge, shell } = require('electron');

contextBridge.exposeInMainWorld('openFromPreload', (url) => shell.openExternal(url));
