// The values of IPC messages: as JSON data, and whether Electron can send them.
'use strict';
const { Serializer } = require('node:v8');

const LONGEST_TEXT = 65_536;
const DEEPEST = 32;

/** @param {string} text @param {string} why */
const abridged = (text, why, next = '') => ({ 'e2e:abridged': [text, `an IPC value ${why}`, next] });
/** @param {number} number */
const counted = (number) => number.toLocaleString('en');
/** A mapping would lose keys that are objects, or that are alike as text. @param {Map<unknown, unknown>} map */
const needsPairs = (map) => [...map.keys()].some((key) => Object(key) === key) || new Set([...map.keys()].map(String)).size < map.size;

/** @param {any} value @returns {any[][]} */
function fields(value) {
  if (value instanceof Map) return [...value];
  const keys = value instanceof Error ? new Set(['name', 'message', ...Object.getOwnPropertyNames(value)]) : Object.keys(value);
  return [...keys].map((key) => [key, value[key]]).filter(([, item]) => item !== undefined);
}

/** What is binary or too large gives way to a mark with a text and the reason. @param {unknown} whole */
function asData(whole) {
  let parts = 20_000;
  let characters = 1_000_000;
  /** @type {unknown[]} */
  const within = [];

  /** @param {string} value */
  function text(value) {
    const room = Math.max(Math.min(LONGEST_TEXT, characters), 200);
    characters -= Math.min(value.length, room);
    if (value.length <= room) return value;
    const next = value.slice(room, room + 100); // shows whether the cut runs through a secret
    return abridged(`${value.slice(0, room).toWellFormed()}…`, `of ${counted(value.length)} characters was cut short`, next);
  }
  /** @param {any} value @returns {any} */
  function copyOf(value) {
    if (value instanceof Map && needsPairs(value)) return Array.from(value, (pair) => pair.map(plain));
    const isBareList = Array.isArray(value) && /^\d*$/.test(Object.keys(value).at(-1) ?? ''); // named fields come last
    if (isBareList || value instanceof Set) return Array.from(value, plain);
    return Object.fromEntries(fields(value).map(([key, item]) => [key, plain(item)]));
  }
  /** @param {any} value @returns {any} */
  function container(value) {
    const isList = Array.isArray(value) || value instanceof Set;
    const size = Array.isArray(value) ? value.length : value instanceof Set || value instanceof Map ? value.size : Object.keys(value).length;
    if (within.includes(value)) return abridged('[circular]', 'holds itself');
    if (within.length && (size > parts || within.length > DEEPEST)) {
      return abridged(`[${isList ? 'list' : 'mapping'} of ${counted(size)} items]`, 'was too large to keep');
    }
    parts -= size;
    within.push(value);
    const copy = copyOf(value);
    within.pop();
    return copy;
  }
  /** @param {any} value @returns {any} */
  function plain(value) {
    if (typeof value === 'string') return text(value);
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : text(String(value));
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null) return value ?? null;
    if (value instanceof Date) return value.toJSON();
    if ([String, Number, Boolean, BigInt].some((box) => value instanceof box)) return plain(value.valueOf());
    if (value instanceof RegExp) return text(String(value));
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
      return abridged(`[${value.constructor.name} of ${counted(value.byteLength)} bytes]`, 'is binary, and was not kept');
    }
    return value.constructor?.name === 'NativeImage' ? abridged('[NativeImage]', 'is an image, and was not kept') : container(value);
  }
  return plain(whole);
}

class IpcSerializer extends Serializer {
  /** @param {object} object */
  _writeHostObject(object) {
    if (object.constructor?.name !== 'NativeImage') throw new TypeError('it cannot be cloned');
  }
}

/** Electron only logs that it could not send a value. @param {unknown} value */
function canBeSent(value) {
  try { return new IpcSerializer().writeValue(value); } catch { return false; }
}

module.exports = { asData, canBeSent };
