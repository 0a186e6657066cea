const { contextBridge, ipcRenderer } = require('electron');

const inSandbox = () => 'sandbox';

contextBridge.exposeInMainWorld('ask', async () => [...(await ipcRenderer.invoke('words')), inSandbox()]);
