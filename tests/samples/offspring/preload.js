require('electron').contextBridge.exposeInMainWorld('get', require('./get').get);
