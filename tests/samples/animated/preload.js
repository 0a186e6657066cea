const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('load', () => ipcRenderer.invoke('load'));
