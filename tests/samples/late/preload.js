const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('inMain', (channel) => ipcRenderer.invoke(channel));
