// Ways to stand between the app and Electron's objects.
'use strict';

/**
 * Sees each event before its listeners do. Unlike a listener, it cannot be removed, and does not count as a handler.
 * @param {any} emitter An instance or a prototype.
 * @param {(name: any, given: any[], deliver: (...given: any[]) => boolean, emitter: any) => boolean} see
 */
function intercept(emitter, see) {
  const own = Object.hasOwn(emitter, 'emit') ? emitter.emit : null;
  /** @this {any} @param {string | symbol} name @param {any[]} given */
  emitter.emit = function emit(name, ...given) {
    const next = own ?? Object.getPrototypeOf(emitter).emit;
    return see(name, given, (...passed) => next.call(this, name, ...passed), this);
  };
}

/** For members that only some of the supported versions declare. @param {object} holder @returns {Record<string, any>} */
const inSomeVersions = (holder) => holder;

/** Replaces those members that this version and this system have. @param {object} holder @param {Record<string, unknown>} members */
function replacePresent(holder, members) {
  for (const [name, value] of Object.entries(members)) if (name in holder) inSomeVersions(holder)[name] = value;
}

module.exports = { intercept, inSomeVersions, replacePresent };
