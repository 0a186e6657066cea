const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('desk', {
  ask: (...what) => ipcRenderer.invoke(...what),
  hear: (listener) => ipcRenderer.on('done', (_event, text) => listener(text)),
});
