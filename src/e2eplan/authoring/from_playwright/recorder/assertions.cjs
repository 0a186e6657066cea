// Notes each `expect` and `test.step` of the suite.
const { isCalledBySuite } = require('./callers.cjs');
const { windowOf } = require('./facts.cjs');
const { journal } = require('./journal.cjs');
const { lookAt } = require('./objects.cjs');
const { asserted, plain, quietly, subjects } = require('./values.cjs');

/** @typedef {{ timeout?: number, message?: string, poll?: boolean, negated?: boolean, promise?: string }} Manner */

const optionsOf = (/** @type {any} */ given) => (typeof given === 'string' ? { message: given } : { message: given?.message, ...given?.timeout && { timeout: given.timeout } });

/**
 * Each entry of a callback that Playwright repeats says which try it belongs to.
 * @param {Record<string, any>} entry @param {Function} body @param {number | undefined} timeout @param {(body: Function) => Promise<void>} judge
 */
async function judgedRepeatedly(entry, body, timeout, judge) {
  let [attempt, value] = [0, undefined];
  const path = () => [...entry.path, { retry: entry.start, attempt, timeout, poll: Boolean(entry.poll) }];
  await judge(async () => {
    attempt += 1;
    value = await journal.within(path(), () => body());
    return value;
  });
  journal.end(entry, { ...asserted(value), path: path() });
}

/** @param {Record<string, any>} entry @param {any} actual @param {() => any} judge */
async function judgedInPage(entry, actual, judge) {
  const { app, page, chain, locator } = subjects.get(actual);
  const finish = async (/** @type {boolean} */ failed) => {
    const end = ++journal.turn;
    const facts = locator && await lookAt(locator, !entry.negated);
    journal.end(entry, { app, on: subjects.get(actual).kind, chain, failed, end, facts, window: await journal.aside(windowOf(page)) });
  };
  try {
    await judge();
  } catch (error) {
    await finish(true);
    throw error;
  }
  await finish(false);
}

/** @param {(actual: any) => any} matchersFor @param {any} actual @param {Manner} manner @returns {any} */
const noting = (matchersFor, actual, manner) => new Proxy({}, {
  get(_, /** @type {string} */ method) {
    if (/^(not|resolves|rejects)$/.test(method)) {
      return noting((its) => matchersFor(its)[method], actual, { ...manner, ...method === 'not' ? { negated: true } : { promise: method } });
    }
    if (typeof method !== 'string' || !matchersFor(actual)[method]) return undefined;
    return function wrapper(/** @type {any[]} */ ...given) {
      const entry = { ...journal.begin('expect', wrapper), ...manner, method, args: plain(given) };
      if (manner.poll || method === 'toPass') {
        return judgedRepeatedly(entry, actual, manner.poll ? manner.timeout : given[0]?.timeout ?? 0, (body) => matchersFor(body)[method](...given));
      }
      if (/Locator|Page/.test(subjects.get(actual)?.kind ?? '') && /^to(Be[A-Z]|Have|Contain|MatchAria)/.test(method)) {
        return judgedInPage(entry, actual, () => matchersFor(actual)[method](...given));
      }
      const found = asserted(actual);
      const result = quietly(() => matchersFor(actual)[method](...given));
      if (manner.promise === 'resolves') return result.then(async () => journal.end(entry, asserted(await actual)));
      if (result instanceof Promise) return result.then(() => journal.end(entry, found));
      return journal.end(entry, found);
    };
  },
});

/** @param {any} expect @param {Manner} manner @returns {any} */
const notedExpect = (expect, manner = {}) => new Proxy(expect, {
  apply: (_, __, [actual, said]) => noting((its) => expect(its, said), actual, { ...manner, ...optionsOf(said) }),
  get(_, key) {
    if (key === 'soft') return notedExpect(expect.soft, manner);
    if (key === 'extend') return (/** @type {object} */ matchers) => notedExpect(expect.extend(matchers), manner);
    if (key === 'configure') return (/** @type {object} */ options) => notedExpect(expect.configure(options), { ...manner, ...optionsOf(options) });
    if (key !== 'poll') return expect[key];
    return (/** @type {Function} */ body, /** @type {any} */ said) => noting((its) => expect.poll(its, said), body, { ...manner, ...optionsOf(said), poll: true });
  },
});

/** @param {any} test Playwright's, or one that the suite has made from it. */
function noteAssertions(test) {
  const { step, extend, expect } = test;
  test.expect = notedExpect(expect);
  test.extend = (/** @type {object} */ fixtures) => noteAssertions(extend(fixtures));
  test.step = Object.assign(function wrapper(/** @type {string} */ title, /** @type {Function} */ body, /** @type {any} */ options) {
    const path = [...journal.pathTo(wrapper), { step: ++journal.turn, title }];
    return step(title, (/** @type {any} */ info) => journal.within(path, () => body(info)), options);
  }, step);
  return test;
}

/** Each counts as an assertion on a computed value. @param {any} assert Node's. */
function noteAsserts(assert) {
  for (const owner of [assert, assert.strict]) {
    for (const method of Object.keys(assert).filter((name) => /^(ok|match|doesNotMatch|\w*[eE]qual)$/.test(name))) {
      const original = owner[method];
      owner[method] = function wrapper(/** @type {any[]} */ ...given) {
        if (isCalledBySuite(wrapper)) journal.end(journal.begin('expect', wrapper), { method: 'assert', ...asserted(given[0]) });
        return original(...given);
      };
    }
  }
}

module.exports = { noteAssertions, noteAsserts };
