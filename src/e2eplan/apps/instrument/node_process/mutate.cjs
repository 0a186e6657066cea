// Changes a mutant's scripts as Node loads them.
'use strict';
const fs = require('node:fs');
/** @type {any} */
const Module = require('node:module');

/** @typedef {{ script: string, digest: string, is_module: boolean, edits: { start: number, end: number, text: string }[] }} Target */
/** @typedef {{ targets: Target[], marks: string }} Mutation */

const { appendFileSync, readFileSync, promises, promises: { readFile } } = fs;

/** @param {string} marks @param {string} line */
function mark(marks, line) {
  try { appendFileSync(marks, `${line}\n`); } catch { /* with no mark, the mutant is `untried` */ }
}

/** @template {string | Buffer} Source @param {Source} source @param {Mutation} mutation @returns {Source} */
function changed(source, { targets, marks }) {
  const text = String(source).replace(/^\uFEFF/, '');
  const digest = require('node:crypto').createHash('sha256').update(text).digest('hex');
  const found = targets.filter((target) => target.digest === digest);
  if (!found.length) return source;
  for (const { script } of found) mark(marks, script);
  const edited = found[0].edits.reduce((whole, { start, end, text: put }) => {
    const lines = whole.slice(start, end).replace(/[^\n]/g, '');
    return whole.slice(0, start) + put.slice(0, -1) + lines + put.slice(-1) + whole.slice(end);
  }, text);
  return /** @type {Source} */ (typeof source === 'string' ? edited : require('node:buffer').Buffer.from(edited));
}

/** @param {Mutation} mutation */
function changeModules(mutation) {
  // Electron reads ES modules through `fs`, for the sake of asar, and its start does not survive Node's hooks.
  if (Module.registerHooks && !process.versions.electron) {
    Module.registerHooks({
      /** @param {string} url @param {object} context @param {Function} next */
      load(url, context, next) {
        const loaded = next(url, context);
        return loaded.format?.startsWith('module') ? { ...loaded, source: changed(loaded.source, mutation) } : loaded;
      },
    });
    return;
  }
  /** @param {any} file @param {any} content */
  const ifScript = (file, content) => (/\.[cm]?[jt]s(\?|$)/.test(file) ? changed(content, mutation) : content);
  Object.assign(fs, { readFileSync: (/** @type {any} */ file, /** @type {any} */ options) => ifScript(file, readFileSync(file, options)) });
  Object.assign(promises, { readFile: async (/** @type {any} */ file, /** @type {any} */ options) => ifScript(file, await readFile(file, options)) });
}

/** @param {Mutation} mutation */
function install(mutation) {
  Object.defineProperty(globalThis, Symbol.for('e2e.mark'), { value: mark.bind(null, mutation.marks), configurable: true });
  const { _compile } = Module.prototype;
  /** @param {string} text @param {unknown[]} rest */
  Module.prototype._compile = function compile(text, ...rest) { return _compile.call(this, changed(text, mutation), ...rest); };
  if (mutation.targets.some((target) => target.is_module)) changeModules(mutation);
}

module.exports = { install, changed };
