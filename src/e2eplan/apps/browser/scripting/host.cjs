// Takes one call at a time on its standard input. Each reply is a line that starts with a mark, among what the scripts print.
const { createInterface } = require('node:readline');
const { fileURLToPath } = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { prepare } = require('./loading.cjs');

/** @typedef {{ file: string, name: string, args: unknown[], address: string, target: string, attribute: string, env: Record<string, string>, deadline: number }} Call */

const [folder, mark] = process.argv.slice(2);
const write = process.stdout.write.bind(process.stdout);
const reply = (/** @type {object} */ message) => write(`${mark}${JSON.stringify(message)}\n`);
const LAST_WORDS_MS = 300;
const after = (/** @type {number} */ ms) => new Promise((resolve) => { setTimeout(resolve, ms).unref(); });

/** @type {ReturnType<typeof prepare>} */
let tools;
/** @type {(error: unknown) => void} */
let onStray = () => {};
let lastEnv = { ...process.env };
process.on('unhandledRejection', (error) => onStray(error)).on('uncaughtException', (error) => onStray(error));
Error.stackTraceLimit = 50;

/** Its message, and the places in the team's own files that led to it. @param {any} error */
function described(error) {
  const text = stripVTControlCharacters(error instanceof Error ? `${error.name}: ${error.message}`.replace(/^Error: /, '') : `the script threw ${JSON.stringify(error)}`);
  const frames = [...String(error?.stack).matchAll(/^\s+at (?:.*? \(|async )?((?:file:|\/|\w:\\).*):(\d+):(\d+)\)?$/gm)]
    .map(([, file, line, column]) => [file.startsWith('file:') ? fileURLToPath(file) : file, Number(line), Number(column)]);
  return { error: text, places: frames.filter(([file]) => !/[\\/]node_modules[\\/]/.test(`${file}`) && ![__dirname, folder].some((it) => `${file}`.startsWith(it))) };
}

/** Only data can be judged. JSON would make `{}` or null of the rest. @param {unknown} value */
function asData(value) {
  /** @this {any} @param {string} key @param {unknown} converted */
  function checked(key, converted) {
    const it = this[key];
    const isPlain = typeof it === 'object' ? !it || Array.isArray(it) || it instanceof Date || (it.constructor?.name ?? 'Object') === 'Object' : typeof it !== 'function';
    if (!isPlain || (typeof it === 'number' && !Number.isFinite(it))) throw new TypeError(typeof it === 'number' ? String(it) : `a ${it.constructor.name.replace(/^_/, '')}`);
    return converted;
  }
  try {
    return { json: JSON.stringify(value, checked) ?? 'null' };
  } catch (error) {
    return { unusable: /** @type {Error} */ (error).message.split('\n')[0] };
  }
}

/** `Class.method` is called on a page object that is made for the page. @param {any} loaded @param {string} written */
function functionOf(loaded, written) {
  const [name, method] = written.split('.');
  const found = loaded[name] ?? loaded.default?.[name] ?? (name === 'default' ? loaded : undefined);
  if (typeof found !== 'function') return undefined;
  if (!method) return found;
  return (/** @type {unknown} */ page, /** @type {unknown[]} */ ...args) => {
    const made = new found(page);
    if (typeof made[method] !== 'function') throw new Error(`\`${name}\` has no method \`${method}\``);
    return made[method](...args);
  };
}

/** @param {any} context @param {string} target */
async function pageOf(context, target) {
  for (const page of context.pages()) {
    const session = await context.newCDPSession(page);
    if ((await session.send('Target.getTargetInfo')).targetInfo.targetId === target) return page;
  }
  throw new Error('the window closed before the script began');
}

/** It is connected only meanwhile, so nothing that it leaves running can act on the app. @param {Call} call */
async function perform({ file, name, args, address, target, attribute, env, deadline }) {
  for (const key of Object.keys(lastEnv)) delete process.env[key];
  Object.assign(process.env, lastEnv = env);
  tools ??= prepare(folder);
  const loaded = await tools.load(file);
  const called = functionOf(loaded, name);
  if (!called) return { exports: Object.keys(loaded).filter((key) => typeof loaded[key] === 'function') };
  reply({ loaded: true });
  tools.playwright.selectors.setTestIdAttribute(attribute);
  const browser = await tools.playwright.chromium.connectOverCDP(address, { timeout: 0, noDefaults: true, isLocal: true });
  const stray = new Promise((resolve) => { onStray = (error) => resolve(described(error)); });
  let outcome;
  try {
    const [context] = browser.contexts();
    context.on('dialog', () => {}); // or it would dismiss those that the plan answers
    context.setDefaultTimeout(0);
    const page = await pageOf(context, target);
    const running = (async () => called(page, ...args))().then(asData, described);
    outcome = await Promise.race([running, stray, after(deadline - Date.now())]);
    await browser.close();
    // The call that was waiting fails as the connection ends, and so tells where the script was.
    if (!outcome) return { late: true, ...await Promise.race([running, after(LAST_WORDS_MS)]) };
  } finally {
    await browser.close();
  }
  const unawaited = await Promise.race([stray, after(1)]);
  return unawaited && !outcome.error ? { ...unawaited, unawaited: true } : outcome;
}

createInterface({ input: process.stdin }).on('line', (line) => perform(JSON.parse(line)).catch(described).then(reply)).on('close', () => process.exit());
