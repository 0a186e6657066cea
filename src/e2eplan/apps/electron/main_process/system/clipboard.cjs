// On the user's own desktop, Electron's `clipboard` is a folder of the sandbox, with a file for each type.
// A preload that has that module loads this too. Pages have `browser/clipboard.cjs`.
'use strict';
const electron = require('electron');
const fs = require('node:fs');
const path = require('node:path');
const { report } = require('../runner.cjs');
const { inSomeVersions, replacePresent } = require('../wrapping.cjs');
const { demandText } = require('./arguments.cjs');

const [TEXT, HTML, RTF, IMAGE, BOOKMARK] = ['text/plain', 'text/html', 'text/rtf', 'image/png', 'electron application/bookmark'];

class Store {
  /** @param {string} folder */
  constructor(folder) { this.folder = folder; }

  /** @param {string} type */
  fileOf(type) { return path.join(this.folder, encodeURIComponent(type)); }

  types() { return fs.existsSync(this.folder) ? fs.readdirSync(this.folder).map(decodeURIComponent) : []; }

  /** @param {string} type */
  bytes(type) { return this.types().includes(type) ? fs.readFileSync(this.fileOf(type)) : Buffer.alloc(0); }

  /** @param {string} type */
  text(type) { return this.bytes(type).toString(); }

  /** @param {Record<string, string | Uint8Array | undefined>} parts */
  put(parts) {
    fs.rmSync(this.folder, { recursive: true, force: true });
    fs.mkdirSync(this.folder, { recursive: true });
    for (const [type, part] of Object.entries(parts)) if (part !== undefined) fs.writeFileSync(this.fileOf(type), part);
  }
}

/** Up to Electron 43. @param {(name?: string) => Store} storeOf */
function synchronousMethods(storeOf) {
  /** @param {string} type @returns {(name?: string) => string} */
  const reader = (type) => (name) => storeOf(name).text(type);
  /** @param {string} type @returns {(text: string, name?: string) => void} */
  const writer = (type) => (text, name) => storeOf(name).put({ [type]: demandText(text) });
  /** @param {any} data @param {string} [name] */
  const write = ({ text, html, rtf, image, bookmark }, name) => storeOf(name).put({
    [TEXT]: text, [HTML]: html, [RTF]: rtf, [BOOKMARK]: bookmark && JSON.stringify({ title: bookmark, url: text }),
    [IMAGE]: (typeof image === 'string' ? electron.nativeImage.createFromBuffer(fs.readFileSync(image)) : image)?.toPNG(),
  });
  /** @type {Record<string, (...given: any[]) => unknown>} */
  const methods = {
    write,
    readText: reader(TEXT), readHTML: reader(HTML), readRTF: reader(RTF),
    writeText: writer(TEXT), writeHTML: writer(HTML), writeRTF: writer(RTF),
    readFindText: () => reader(TEXT)('find'),
    writeFindText: (text) => writer(TEXT)(text, 'find'),
    readImage: (name) => electron.nativeImage.createFromBuffer(storeOf(name).bytes(IMAGE)),
    writeImage: (image, name) => write({ image }, name),
    readBookmark: () => JSON.parse(storeOf().text(BOOKMARK) || '{"title": "", "url": ""}'),
    writeBookmark: (bookmark, text, name) => write({ bookmark, text }, name),
    read: (type) => storeOf().text(type),
    readBuffer: (type) => storeOf().bytes(type),
    writeBuffer: (type, bytes, name) => storeOf(name).put({ [type]: bytes }),
    availableFormats: (name) => storeOf(name).types(),
    has: (type, name) => storeOf(name).types().includes(type),
    clear: (name) => storeOf(name).put({}),
  };
  return methods;
}

/** From Electron 44. @param {Store} store */
function asynchronousMethods(store) {
  const { ClipboardItem } = inSomeVersions(electron);
  /** @param {string} type */
  const partOf = (type) => [type, type === BOOKMARK ? JSON.parse(store.text(type)) : new Blob([new Uint8Array(store.bytes(type))], { type })];
  /** @param {any} part */
  const stored = async (part) => (part instanceof Blob ? new Uint8Array(await part.arrayBuffer()) : JSON.stringify(part));
  /** @type {Record<string, (...given: any[]) => unknown>} */
  const methods = {
    readText: async () => store.text(TEXT),
    writeText: async (text) => store.put({ [TEXT]: demandText(text) }),
    read: async () => (store.types().length ? [new ClipboardItem(Object.fromEntries(store.types().map(partOf)))] : []),
    async write(items) {
      if (!Array.isArray(items) || !items.every((item) => item instanceof ClipboardItem)) throw new TypeError('clipboard.write expects an array of ClipboardItem');
      const parts = items.flatMap((item) => item.types.map(async (/** @type {string} */ type) => [type, await stored(await item.getType(type))]));
      store.put(Object.fromEntries(await Promise.all(parts)));
    },
    has: async (type) => store.types().includes(type),
    clear: () => store.put({}),
  };
  return methods;
}

/** @param {string} folder */
function replaceClipboard(folder) {
  const { clipboard } = electron;
  /** @param {string} [name] */
  const storeOf = (name) => new Store(name === 'selection' || name === 'find' ? `${folder}-${name}` : folder);
  if (!('ClipboardItem' in electron)) return replacePresent(clipboard, synchronousMethods(storeOf));
  replacePresent(inSomeVersions(clipboard).selection ?? {}, asynchronousMethods(storeOf('selection')));
  return replacePresent(clipboard, asynchronousMethods(storeOf()));
}

/** @param {string} folder */
function install(folder) {
  replaceClipboard(folder);
  electron.app.on('web-contents-created', (_event, contents) => {
    contents.on('context-menu', (_menu, { editFlags, isEditable }) => { editFlags.canPaste = isEditable && new Store(folder).types().length > 0; });
    contents.copyImageAt = () => report('blocked', { why: '`webContents.copyImageAt` would overwrite your own clipboard' });
  });
}

const calls = {
  readClipboard: () => electron.clipboard.readText(),
  /** @param {{ text?: string, html?: string }} content */
  writeClipboard(content) {
    const { ClipboardItem, clipboard } = inSomeVersions(electron);
    const parts = Object.entries(content).map(([kind, text]) => [kind === 'html' ? HTML : TEXT, text]);
    return clipboard.write(ClipboardItem ? [new ClipboardItem(Object.fromEntries(parts))] : content);
  },
};
module.exports = { install, replaceClipboard, calls };
