const inPreload = () => 'preload';

require('electron').contextBridge.exposeInMainWorld('word', inPreload());
