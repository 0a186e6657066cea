const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('save', () => ipcRenderer.invoke('save'));
contextBridge.exposeInMainWorld('breakPreload', () => { setTimeout(() => { throw new Error('the preload broke'); }); });
