// Notes the files that the suite reads and changes.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { isCalledBySuite } = require('./callers.cjs');
const { journal } = require('./journal.cjs');
const { followed, plain } = require('./values.cjs');

/** Which of each function's arguments name what it changes. */
const CHANGES = {
  writeFile: [0], appendFile: [0], truncate: [0], chmod: [0], mkdir: [0], mkdtemp: [], rm: [0], rmdir: [0], unlink: [0],
  open: [0], createWriteStream: [0], copyFile: [1], cp: [1], symlink: [1], link: [1], rename: [1, 0],
};
const READS = ['readFile', 'readdir', 'exists', 'access', 'stat', 'lstat'];
const { cpSync, lstatSync, readdirSync } = fs;

/** What the suite has changed since the last entry. A stream may still be writing it. @type {Map<string, Record<string, any>>} */
const changed = new Map();
/** The entry that has last read each text. @type {Map<string, number>} */
const texts = new Map();

const pathOf = (/** @type {any} */ given) => (given instanceof URL ? fileURLToPath(given) : typeof given === 'string' && path.resolve(given));

function stateOf(/** @type {string} */ file) {
  try {
    const found = lstatSync(file);
    return { state: found.isSymbolicLink() ? 'link' : found.isDirectory() ? 'folder' : 'file', modified: found.mtimeMs, executable: Boolean(found.mode & 0o100) };
  } catch {
    return { state: 'gone' };
  }
}

function keepChanges() {
  const all = [...changed];
  changed.clear();
  for (const [file, entry] of all) {
    const found = stateOf(file);
    const isWhole = found.state === 'file' || (found.state === 'folder' && entry.source && readdirSync(file).length);
    const kept = isWhole ? `${journal.file}-${entry.start}` : undefined;
    if (kept) cpSync(file, kept, { recursive: true });
    journal.end(entry, { ...found, file, kept, end: entry.start, ended: entry.began });
  }
}

/** Calls `then` with the outcome, whether the function returns it, throws it or promises it. @param {() => any} call @param {(value: any) => void} then */
function afterwards(call, then) {
  const failed = (/** @type {any} */ error) => {
    then(error);
    throw error;
  };
  const done = (/** @type {any} */ value) => {
    then(value);
    return value;
  };
  let result;
  try {
    result = call();
  } catch (error) {
    failed(error);
  }
  return result instanceof Promise ? result.then(done, failed) : done(result);
}

/** @param {string} name @param {Record<string, any>} entry @param {any[]} given @param {any} value */
function noteChange(name, entry, given, value) {
  if (value instanceof Error || (name === 'open' && !/[wa+]/.test(String(given[1])))) return;
  const files = name === 'mkdtemp' ? [value] : CHANGES[/** @type {'rm'} */ (name)].map((index) => given[index]);
  const source = /^(cp|copyFile|rename)$/.test(name) && pathOf(given[0]);
  for (const file of files.map(pathOf)) {
    if (file) changed.set(file, { ...entry, start: ++journal.turn, ...source && { source } });
  }
}

/** @param {string} method @param {Record<string, any>} entry @param {any[]} given @param {any} value */
function noteRead(method, entry, given, value) {
  const file = pathOf(given[0]);
  if (!file) return;
  const found = stateOf(file);
  let seen = /** @type {any} */ (found.state !== 'gone');
  if (seen && method === 'readFile') seen = Buffer.isBuffer(value) && String(value).includes('\ufffd') ? value : String(value);
  if (seen && method === 'readdir') seen = readdirSync(file, { recursive: Boolean(given[1]?.recursive) });
  if (typeof seen === 'string') texts.set(seen, entry.start);
  journal.end(entry, { ...found, file, method, args: plain(given.slice(1)), value: plain(seen) });
}

/** @param {any} owner @param {string} key @param {string} name */
function patch(owner, key, name) {
  const original = owner[key];
  if (typeof original !== 'function') return;
  const isRead = READS.includes(name);
  owner[key] = Object.defineProperties(function wrapper(/** @type {any[]} */ ...given) {
    if (/[\\/]node_modules[\\/]/.test(String(given[0])) || !isCalledBySuite(wrapper)) return original(...given);
    const entry = journal.begin(isRead ? 'file' : 'change', wrapper);
    entry.existed = !isRead && stateOf(pathOf(given[0]) || '').state !== 'gone';
    const note = (/** @type {any} */ value) => (isRead ? noteRead : noteChange)(name, entry, given, value);
    const callback = given.at(-1);
    if (typeof callback !== 'function') return afterwards(() => original(...given), note);
    return original(...given.slice(0, -1), (/** @type {any[]} */ ...told) => {
      note(told[0] || told[1]);
      return callback(...told);
    });
  }, Object.getOwnPropertyDescriptors(original));
}

/** Makes a parser return an object that is followed, if its text is that of a file. @param {any} owner @param {string} key @param {string} format */
function followParser(owner, key, format) {
  const original = owner[key];
  if (typeof original !== 'function' || original.follows) return;
  owner[key] = Object.assign(function wrapper(/** @type {any} */ text, /** @type {any[]} */ ...rest) {
    const [read, value] = [texts.get(String(text)), original(text, ...rest)];
    return read && isCalledBySuite(wrapper) ? followed(value, { read, format, keys: [] }) : value;
  }, { follows: true });
}

function noteFiles() {
  for (const name of [...Object.keys(CHANGES), ...READS]) {
    for (const [owner, key] of [[fs, name], [fs, `${name}Sync`], [fs.promises, name]]) patch(owner, String(key), name);
  }
  journal.beforeEntry = keepChanges;
  process.on('exit', keepChanges);
  followParser(JSON, 'parse', 'json');
  const { require: load } = Module.prototype;
  Module.prototype.require = /** @type {any} */ (/** @this {any} */ function require(/** @type {string} */ name) {
    const loaded = load.call(this, name);
    if (name === 'js-yaml' || name === 'yaml') followParser(loaded, name === 'yaml' ? 'parse' : 'load', 'yaml');
    return loaded;
  });
}

module.exports = { afterwards, noteFiles };
