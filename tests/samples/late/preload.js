const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('inMain', (channel) => ipcRenderer.invoke(channel));
contextBridge.exposeInMainWorld('toMain', (channel) => ipcRenderer.send(channel));
