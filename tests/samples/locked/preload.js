const { contextBridge, shell } = require('electron');

contextBridge.exposeInMainWorld('trash', (file) => shell.trashItem(file));
