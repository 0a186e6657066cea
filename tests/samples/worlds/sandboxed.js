const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('act', function inSandboxedPreload(name) {
  return ipcRenderer.invoke('act', name);
});
