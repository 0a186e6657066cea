// Asks the page what a locator finds, so that a target can be chosen which finds the same.
const { setTimeout: sleep } = require('node:timers/promises');
const { subjects } = require('./values.cjs');

const BY_TEXT = ['getByText', 'getByLabel', 'getByPlaceholder', 'getByTitle', 'getByRole'];
const MOST_ELEMENTS = 200;
const FADE_MS = 600;
const APPEAR_MS = 5000;
const SETTLE_MS = 150; // so that the page is as a plan will find it

/** The locators that this one is made from, with itself last. @param {any} locator @returns {any[]} */
const lineOf = (locator) => (subjects.get(locator)?.parent ? [...lineOf(subjects.get(locator).parent), locator] : []);

/** Makes the locator again so that its text must match whole. Undefined if it has no such text. @param {any} locator */
function exactTwin(locator) {
  const { parent, chain, given: [first, options = {}] } = subjects.get(locator);
  const { method } = chain.at(-1);
  const isLoose = BY_TEXT.includes(method) && !options.exact && typeof (method === 'getByRole' ? options.name : first) === 'string';
  return isLoose ? parent[method](first, { ...options, exact: true }) : undefined;
}

/** For each link of the chain, how many elements it finds, and whether whole text finds as many. @param {any} locator */
const linksOf = (locator) => Promise.all(lineOf(locator).map(async (link) => {
  const [count, exact] = await Promise.all([link.count?.(), exactTwin(link)?.count()]);
  return { count, whole: Boolean(count) && exact === count };
}));

/** @param {string} call Of a function of `in-page.cjs`, which the function gets as `found`. */
const inPage = (call) => new Function('found', `const { factsOf, hitOf } = ${process.env.E2E_IMPORT_READER}; return ${call};`);

/** Before an action, after which its element may be gone. @param {any} locator @param {{ timeout?: number, force?: boolean }} options */
async function factsBefore(locator, { timeout, force }) {
  await locator.first().waitFor({ state: 'attached', timeout: timeout || APPEAR_MS });
  if (force) await sleep(SETTLE_MS);
  return { links: await linksOf(locator), hit: force ? await locator.first().evaluate(inPage('hitOf(found)')) : null };
}

/** @param {any} locator @param {boolean} mayFadeIn */
async function factsAfter(locator, mayFadeIn) {
  const read = () => locator.evaluateAll(inPage(`found.slice(0, ${MOST_ELEMENTS}).map(factsOf)`));
  const until = performance.now() + FADE_MS;
  let [links, elements] = await Promise.all([linksOf(locator), read()]);
  while (mayFadeIn && elements[0]?.visible === false && !elements[0].is_passing && performance.now() < until) {
    const again = await read();
    elements = again.length ? again : elements;
  }
  return { links, elements };
}

/** Tells a page from the others of its app, if there are any. @param {any} page */
async function windowOf(page) {
  const all = subjects.get(page).electron.windows();
  if (all.length < 2) return undefined;
  const titles = await Promise.all(all.map((/** @type {any} */ each) => each.title()));
  const index = all.indexOf(page);
  return { index, titles, urls: all.map((/** @type {any} */ each) => each.url()) };
}

module.exports = { SETTLE_MS, factsAfter, factsBefore, windowOf };
