const { contextBridge, shell, webUtils } = require('electron');

contextBridge.exposeInMainWorld('openFromPreload', (url) => shell.openExternal(url));
contextBridge.exposeInMainWorld('notifyFromPreload', (title) => { new Notification(title); });
contextBridge.exposeInMainWorld('pathOf', (file) => webUtils.getPathForFile(file));
