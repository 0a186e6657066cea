// For scripts that change Electron itself. They are loaded through NODE_OPTIONS, before Electron's own.
const isMain = process.type === 'browser' && require('node:worker_threads').isMainThread;

// Electron's start reads this last, just before it loads the app.
function afterElectronsStart(change) {
  const { appCodeLoaded } = process;
  Object.defineProperty(process, 'appCodeLoaded', { configurable: true, get() { change(require('electron')); return appCodeLoaded; } });
}

const isCalledByElectron = () => new Error().stack.split('\n')[3].includes('node:electron/');

// Others get a copy of the binding, so what they change in it has no effect.
function keepPrivate(name) {
  const linked = process._linkedBinding;
  process._linkedBinding = (asked) => (asked !== name || new Error().stack.split('\n').find((line) => /^\s+at/.test(line) && !line.includes(__dirname)).includes('node:electron/')
    ? linked(asked) : { ...linked(asked) });
}

if (isMain) delete process.env.NODE_OPTIONS;
module.exports = { isMain, afterElectronsStart, isCalledByElectron, keepPrivate };
