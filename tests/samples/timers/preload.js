const { contextBridge, ipcRenderer } = require('electron');

const tell = (text) => ipcRenderer.send('rang', text);
contextBridge.exposeInMainWorld('tell', tell);
setTimeout(() => tell(`preload ${new Date().getUTCMinutes()}`), 4 * 60_000);
