// Notes each call that the suite makes on an Electron app, on its pages and on their locators.
const { setTimeout: sleep } = require('node:timers/promises');
const { isCalledBySuite } = require('./callers.cjs');
const { SETTLE_MS, factsAfter, factsBefore, windowOf } = require('./facts.cjs');
const { journal } = require('./journal.cjs');
const { followed, plain, subjects } = require('./values.cjs');

const KINDS = /^_?(ElectronApplication|BrowserContext|Page|Frame|Keyboard|Mouse|Locator|FrameLocator|ElementHandle|JSHandle|FileChooser|Dialog)\d*$/;
const MAKES_A_LOCATOR = /^(locator|getBy\w+|filter|visible|first|last|nth|and|or|frameLocator|contentFrame|describe)$/;
const NOT_NOTED = /^(_|constructor$|toString$|toJSON$|emit$|listenerCount$|selectorForQuery$|page$|is(Closed|Detached)$|off$|remove\w*Listeners?$)/;
const READS = /^(is[A-Z]\w+|count|all\w*|textContent|inner\w+|inputValue|getAttribute|boundingBox|\$\$?|elementHandles|evaluateAll|\$\$eval)$/;
const WAITS = /^(waitFor|waitForSelector|elementHandle)$/;
const TAKES_A_SELECTOR = /^(\$.*|(dbl)?click|tap|fill|type|press|focus|hover|(un)?check|setChecked|selectOption|setInputFiles|dispatchEvent|dragAndDrop|waitForSelector|textContent|inner\w+|inputValue|getAttribute|is[A-Z]\w+)$/;

const patched = new WeakSet();
const kindOf = (/** @type {any} */ object) => KINDS.exec(object?.constructor?.name ?? '')?.[1];

/** @param {any} object @param {object} subject */
function adopt(object, subject) {
  const kind = kindOf(object);
  if (!kind || (subjects.has(object) && !kind.endsWith('Locator'))) return;
  subjects.set(object, { ...subject, kind, ...kind === 'Page' && { page: object, chain: undefined, locator: undefined } });
  for (let owner = Object.getPrototypeOf(object); kindOf(owner) && !patched.has(owner); owner = Object.getPrototypeOf(owner)) {
    patched.add(owner);
    for (const method of new Set([...Object.getOwnPropertyNames(owner), ...'once' in owner ? ['once', 'addListener'] : []])) {
      if (typeof owner[method] === 'function' && !NOT_NOTED.test(method)) patch(owner, method);
    }
  }
  if (object.on) patch(object, 'on'); // each emitter has its own
  if (kind === 'Page') for (const device of [object.keyboard, object.mouse]) adopt(device, subjects.get(object));
}

/** @param {any} owner @param {string} method */
function patch(owner, method) {
  const original = owner[method];
  owner[method] = function wrapper(/** @type {any[]} */ ...given) {
    const subject = subjects.get(this);
    if (subject && MAKES_A_LOCATOR.test(method) && subject.kind !== 'ElementHandle') {
      const made = original.apply(this, given);
      const { app, electron, page, chain = [] } = subject;
      adopt(made, { app, electron, page, parent: this, given, locator: made, chain: [...chain, { method, args: plain(given) }] });
      return made;
    }
    if (!subject || !isCalledBySuite(wrapper)) return original.apply(this, given);
    const entry = { ...journal.begin('call', wrapper), app: subject.app, on: subject.kind, method };
    const args = plain(given);
    if (typeof given[1] === 'function' && /^(on|once|addListener)$/.test(method)) given[1] = adopting(given[1], subject);
    if (original.constructor.name === 'AsyncFunction' || subject.chain) return noted(entry, subject, given, () => original.apply(this, given));
    const result = original.apply(this, given);
    if (result instanceof Promise) return noted(entry, subject, given, () => result);
    for (const each of [result].flat()) adopt(each, subject);
    journal.end(entry, { args, value: plain(result) });
    return result;
  };
}

/** A listener that gets objects whose calls are noted too. @param {Function} listener @param {object} subject */
const adopting = (listener, subject) => (/** @type {any} */ event) => {
  adopt(event, { ...subject, dialog: kindOf(event) === 'Dialog' && event.type() });
  return listener(event);
};

/** The locator that a call is about, also where it is given as a selector, and the other arguments. @param {any} subject @param {string} method @param {any[]} given */
function aimOf(subject, method, given) {
  const takesOne = subject.kind === 'ElementHandle' ? /^(\$|waitForSelector)/ : subject.kind === 'Page' && TAKES_A_SELECTOR;
  if (!takesOne || !takesOne.test(method)) return { locator: subject.locator, args: given };
  const all = (subject.locator ?? subject.page).locator(given[0]);
  return { locator: method.startsWith('$$') ? all : all.first(), args: given.slice(1) };
}

/** @param {Record<string, any>} entry @param {any} subject @param {any[]} given @param {() => Promise<any>} perform */
async function noted(entry, subject, given, perform) {
  const { locator, args } = aimOf(subject, entry.method, given);
  const isLook = READS.test(entry.method) || WAITS.test(entry.method);
  Object.assign(entry, { args: plain(args), chain: subjects.get(locator)?.chain });
  if (READS.test(entry.method)) await journal.aside(sleep(SETTLE_MS));
  const window = subject.page && subject.kind !== 'Dialog' ? journal.aside(windowOf(subject.page)) : undefined;
  if (locator && !isLook) entry.facts = await journal.aside(factsBefore(locator, Object(args.at(-1))));
  const finish = async (/** @type {object} */ outcome) => {
    const end = ++journal.turn;
    if (locator && isLook) entry.facts = await lookAt(locator, entry.method !== 'count');
    journal.end(entry, { ...outcome, end, window: await window });
  };
  let result;
  try {
    result = await perform();
  } catch (error) {
    await finish({ failed: true });
    throw error;
  }
  [result].flat().forEach((each, index) => {
    const its = Array.isArray(result) ? locator?.nth(index) : locator;
    const isElement = /Locator|ElementHandle/.test(kindOf(each) ?? '') && !entry.method.startsWith('evaluate');
    const { app, electron, page } = subject;
    adopt(each, isElement && its ? subjects.get(its) : { app, electron, page, dialog: kindOf(each) === 'Dialog' && each.type() });
  });
  await finish({ value: subject.kind === 'Dialog' ? subject.dialog : plain(result) });
  return /eval|boundingBox/.test(entry.method) ? followed(result, { read: entry.start, keys: [] }) : result;
}

/** @param {any} locator @param {boolean} mayFadeIn */
const lookAt = (locator, mayFadeIn) => journal.aside(factsAfter(locator, mayFadeIn));

/** @param {any} electron Playwright's `_electron`. @param {NodeJS.ProcessEnv} inherited */
function noteLaunches(electron, inherited) {
  const launch = electron.launch.bind(electron);
  electron.launch = async function wrapper(/** @type {any} */ options = {}) {
    const entry = journal.begin('launch', wrapper);
    const args = [...options.args ?? [], ...process.env.E2E_IMPORT_NO_GPU ? ['--disable-gpu'] : []]; // as in a case
    const app = await launch({ ...options, executablePath: options.executablePath || process.env.E2E_ELECTRON || undefined, args });
    adopt(app, { app: entry.start, electron: app });
    for (const stream of [app.process().stdout, app.process().stderr]) {
      subjects.set(stream, { kind: 'Stream', app: entry.start });
      patch(stream, 'on');
    }
    const failWith = (/** @type {any} */ error) => journal.end(journal.begin('error', failWith), { value: error.error().message });
    app.context().on('weberror', failWith);
    const ask = (/** @type {any} */ { app: its }) => ({ user_data: its.getPath('userData'), packaged: !process.defaultApp });
    const env = Object.entries(options.env ?? process.env).filter(([name, value]) => value !== undefined && value !== inherited[name]);
    const found = await app.evaluate(ask);
    journal.end(entry, { app: entry.start, value: { ...plain(options), ...found, env: Object.fromEntries(env), runs_in: process.cwd() } });
    return app;
  };
}

module.exports = { lookAt, noteLaunches };
