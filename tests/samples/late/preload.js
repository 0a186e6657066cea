const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('inMain', (...given) => ipcRenderer.invoke(...given));
contextBridge.exposeInMainWorld('toMain', (channel) => ipcRenderer.send(channel));
contextBridge.exposeInMainWorld('onChildOutput', (hear) => { ipcRenderer.on('output', () => hear()); });
