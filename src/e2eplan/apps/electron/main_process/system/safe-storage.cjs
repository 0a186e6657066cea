// The sandbox has no keyring, and the key that Windows makes is lost when the app is killed.
// So every system uses the fixed key that Chromium has for a Linux with no keyring.
'use strict';
const electron = require('electron');
const { replacePresent } = require('../wrapping.cjs');
const { demandText } = require('./arguments.cjs');

const PREFIX = 'v10';
const NOT_DECRYPTED = 'Error while decrypting the ciphertext provided to safeStorage.decryptString.';

/** @param {'createCipheriv' | 'createDecipheriv'} way @param {Uint8Array} bytes */
function convert(way, bytes) {
  const crypto = require('node:crypto');
  const cipher = crypto[way]('aes-128-cbc', crypto.pbkdf2Sync('peanuts', 'saltysalt', 1, 16, 'sha1'), Buffer.alloc(16, ' '));
  return Buffer.concat([cipher.update(bytes), cipher.final()]);
}

function demandReady() {
  if (!electron.app.isReady()) throw new Error('safeStorage cannot be used before app is ready');
}

/** @param {string} text */
function encryptString(text) {
  demandText(text);
  demandReady();
  return text ? Buffer.concat([Buffer.from(PREFIX), convert('createCipheriv', Buffer.from(text))]) : Buffer.alloc(0);
}

/** @param {Uint8Array} bytes */
function decryptString(bytes) {
  demandReady();
  if (!ArrayBuffer.isView(bytes)) throw new Error('Expected the first argument of decryptString() to be a buffer');
  if (!bytes.length) return '';
  if (Buffer.from(bytes.subarray(0, PREFIX.length)).toString() !== PREFIX) throw new Error(`${NOT_DECRYPTED} Ciphertext does not appear to be encrypted.`);
  try { return convert('createDecipheriv', bytes.subarray(PREFIX.length)).toString(); } catch { throw new Error(NOT_DECRYPTED); }
}

function install() {
  replacePresent(electron.safeStorage, {
    encryptString,
    decryptString,
    isEncryptionAvailable: () => process.platform === 'darwin' || electron.app.isReady(),
    setUsePlainTextEncryption() {},
    isAsyncEncryptionAvailable: async () => electron.app.isReady(),
    encryptStringAsync: async (/** @type {string} */ text) => encryptString(text),
    decryptStringAsync: async (/** @type {Buffer} */ bytes) => ({ shouldReEncrypt: false, result: decryptString(bytes) }),
  });
}

module.exports = { install };
