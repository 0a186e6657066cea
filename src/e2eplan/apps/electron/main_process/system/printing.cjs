// Printing is reported, and reaches no printer.
'use strict';
const { app } = require('electron');
const { report } = require('../runner.cjs');
const { isObject } = require('./arguments.cjs');

const SMALLEST_MICRONS = 352;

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
  report('asked', { list: 'printed', entry: { title: this.getTitle(), url: this.getURL().slice(0, 2000), silent, printer } });
  if (done) setImmediate(done, true, '');
}

function install() {
  app.on('web-contents-created', (_event, contents) => { contents.print = print; });
}

module.exports = { install };
