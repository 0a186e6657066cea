const { contextBridge, ipcRenderer } = require('electron');

const show = (text) => { document.querySelector('[data-testid=said]').textContent = text; };
ipcRenderer.on('say', (_event, text) => show(text));
contextBridge.exposeInMainWorld('inMain', (...given) => ipcRenderer.invoke(...given).then((result) => result ?? null, String));
contextBridge.exposeInMainWorld('send', (...given) => ipcRenderer.send(...given));
contextBridge.exposeInMainWorld('copyInPreload', (text) => navigator.clipboard.writeText(text));
