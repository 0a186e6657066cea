// Changes a mutant's scripts as Node loads them, or as Electron's main process reads them for a sandboxed preload.
(require, { targets, marks }) => {
  const fs = require('node:fs');
  const Module = require('node:module');
  const { appendFileSync, readFileSync, promises, promises: { readFile } } = fs;
  const mark = (line) => {
    try { appendFileSync(marks, `${line}\n`); } catch { /* with no mark, the mutant is `untried` */ }
  };
  Object.defineProperty(globalThis, Symbol.for('e2e.mark'), { value: mark, configurable: true });

  function changed(source) {
    const text = String(source).replace(/^\uFEFF/, '');
    const digest = require('node:crypto').createHash('sha256').update(text).digest('hex');
    const found = targets.filter((target) => target.digest === digest);
    if (!found.length) return source;
    for (const { script } of found) mark(script);
    const edited = found[0].edits.reduce((whole, { start, end, text: put }) => {
      const lines = whole.slice(start, end).replace(/[^\n]/g, '');
      return whole.slice(0, start) + put.slice(0, -1) + lines + put.slice(-1) + whole.slice(end);
    }, text);
    return typeof source === 'string' ? edited : require('node:buffer').Buffer.from(edited);
  }

  const { _compile } = Module.prototype;
  Module.prototype._compile = function compile(text, ...rest) { return _compile.call(this, changed(text), ...rest); };
  if (!targets.some((target) => target.is_module || target.world === 'preload')) return;

  // Electron reads ES modules through `fs`, for the sake of asar, and its start does not survive Node's hooks.
  if (Module.registerHooks && !process.versions.electron) {
    Module.registerHooks({
      load(url, context, next) {
        const loaded = next(url, context);
        return loaded.format?.startsWith('module') ? { ...loaded, source: changed(loaded.source) } : loaded;
      },
    });
    return;
  }
  const ifScript = (file, content) => (/\.[cm]?[jt]s(\?|$)/.test(file) ? changed(content) : content);
  fs.readFileSync = (file, ...rest) => ifScript(file, readFileSync(file, ...rest));
  promises.readFile = async (file, ...rest) => ifScript(file, await readFile(file, ...rest));
};
