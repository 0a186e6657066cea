// Notes the suite's commands and sleeps, and the other ways in which it could learn something of the app.
const childProcess = require('node:child_process');
const net = require('node:net');
const { promisify } = require('node:util');
const { isCalledBySuite } = require('./callers.cjs');
const { afterwards } = require('./files.cjs');
const { journal } = require('./journal.cjs');
const { followed, plain } = require('./values.cjs');

/** @param {any} owner @param {string | symbol} key @param {string} kind @param {(entry: Record<string, any>, call: (given: any[]) => any, given: any[]) => any} around */
function patch(owner, key, kind, around) {
  const original = owner[key];
  /** @this {any} */
  function wrapper(/** @type {any[]} */ ...given) {
    const call = (/** @type {any[]} */ its) => original.apply(this, its);
    return isCalledBySuite(wrapper) ? around({ ...journal.begin(kind, wrapper), method: String(key) }, call, given) : call(given);
  }
  if (promisify.custom in original) Object.assign(wrapper, { [promisify.custom]: original[promisify.custom] });
  owner[key] = wrapper;
}

/** @param {any} owner @param {string | symbol} key @param {string} method */
const noteCommand = (owner, key, method) => patch(owner, key, 'command', (entry, call, given) => afterwards(() => call(given), (result) => {
  const printed = result?.stdout ?? (result instanceof Error ? '' : result ?? '');
  const code = result?.status ?? result?.code ?? 0;
  journal.end(entry, { method, args: plain(given), value: String(printed), code: Number(code) || 0, file: process.cwd() });
}));

/** The same reply, which notes what the suite reads of it, under the keys of a `request` step. @param {Record<string, any>} entry @param {Response} reply */
function followedReply(entry, reply) {
  const part = (/** @type {string} */ key, /** @type {any} */ value) => followed({ [key]: value }, { read: entry.start, keys: [] })[key];
  const headers = { get: (/** @type {string} */ name) => part('headers', Object.fromEntries(reply.headers))[name.toLowerCase()] ?? null };
  /** @type {Record<string | symbol, () => any>} */
  const members = {
    status: () => part('status', reply.status),
    ok: () => part('status', reply.status) && reply.ok,
    text: () => async () => part('body', await reply.text()),
    json: () => async () => part('json', await reply.json()),
    headers: () => new Proxy(reply.headers, { get: (all, key) => (key === 'get' ? headers.get : Reflect.get(all, key).bind(all)) }),
  };
  return new Proxy(reply, { get: (_, key) => (members[key] ? members[key]() : Reflect.get(reply, key)?.bind?.(reply) ?? Reflect.get(reply, key)) });
}

function noteSurroundings() {
  patch(globalThis, 'fetch', 'request', async (entry, call, given) => followedReply(entry, await afterwards(() => call(given), (reply) => {
    journal.end(entry, { args: plain(given), failed: reply instanceof Error, code: reply.status });
  })));
  for (const method of ['execSync', 'execFileSync', 'spawnSync']) noteCommand(childProcess, method, method);
  const unseen = [
    [childProcess, 'spawn'], [childProcess, 'fork'], [childProcess, 'exec'], [childProcess, 'execFile'],
    [net.Server.prototype, 'listen'], [require('node:http'), 'request'], [require('node:https'), 'request'],
    [require('node:http'), 'get'], [require('node:https'), 'get'], [require('node:fs'), 'createReadStream'], [require('node:fs'), 'watch'],
  ];
  for (const [owner, key, kind = 'unseen'] of [...unseen, [Date, 'now', 'clock'], [performance, 'now', 'clock']]) {
    patch(owner, String(key), String(kind), (entry, call, given) => {
      journal.end(entry);
      return call(given);
    });
  }
  for (const method of /** @type {const} */ (['exec', 'execFile'])) noteCommand(childProcess[method], promisify.custom, method);
  patch(globalThis, 'setTimeout', 'sleep', (entry, call, [callback, delay, ...rest]) => call([(/** @type {any[]} */ ...given) => {
    if (journal.turn === entry.start) journal.end(entry, { args: [Number(delay) || 0] }); // else it was a time limit
    callback(...given);
  }, delay, ...rest]));
}

module.exports = { noteSurroundings };
