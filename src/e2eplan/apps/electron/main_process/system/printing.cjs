// Printing is reported, and reaches no printer.
'use strict';
const { app } = require('electron');
const { report } = require('../runner.cjs');
const { isObject } = require('./arguments.cjs');

const SMALLEST_MICRONS = 352;
let readContent = '';

/** @param {Electron.WebContentsPrintOptions['pageSize']} size */
function checkPageSize(size) {
  if (typeof size === 'object') {
    if (!size.height || !size.width) throw new Error('height and width properties are required for pageSize');
    if (Math.min(size.height, size.width) <= SMALLEST_MICRONS) throw new RangeError('height and width properties must be minimum 352 microns.');
  } else if (size !== undefined && !/^(A[0-6]|Legal|Letter|Tabloid)$/.test(size)) {
    throw new Error(`Unsupported pageSize: ${size}`);
  }
}

/** @this {Electron.WebContents} @param {Electron.WebContentsPrintOptions} [options] @param {(success: boolean, reason: string) => void} [done] */
function print(options = {}, done) {
  if (!isObject(options)) throw new TypeError('webContents.print(): Invalid print settings specified.');
  checkPageSize(options.pageSize);
  const { silent = false, deviceName: printer = null } = options;
  const entry = { title: this.getTitle(), url: this.getURL().slice(0, 2000), silent, printer };
  const unread = { text: '', lacks: 'its page could not be read' };
  const closed = new Promise((resolve) => { this.once('destroyed', () => resolve(unread)); });
  Promise.race([this.mainFrame.executeJavaScript(readContent).catch(() => unread), closed]).then((content) => {
    report('asked', { list: 'printed', entry: { ...entry, ...content } });
    if (done) setImmediate(done, true, '');
  });
}

/** @param {string} script Yields what a page would print. */
function install(script) {
  readContent = script;
  app.on('web-contents-created', (_event, contents) => { contents.print = print; });
}

module.exports = { install };
