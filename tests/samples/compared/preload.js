require('electron').contextBridge.exposeInMainWorld('preloaded', { sandboxed: Boolean(process.sandboxed) });
