// Asks the page what a locator finds, so that a target can be chosen which finds the same.
const { subjects } = require('./values.cjs');

const BY_TEXT = ['getByText', 'getByLabel', 'getByPlaceholder', 'getByTitle', 'getByRole'];
const MOST_ELEMENTS = 200;
const FADE_MS = 600;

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

/** Before an action, after which its element may be gone. @param {any} locator @param {number} timeout */
async function factsBefore(locator, timeout) {
  await locator.first().waitFor({ state: 'attached', timeout });
  return { links: await linksOf(locator) };
}

/** How the elements read to our own probes. @param {any} locator @param {string} reader @param {boolean} mayFadeIn */
async function factsAfter(locator, reader, mayFadeIn) {
  const read = () => locator.evaluateAll(new Function('all', `return (${reader})(all.slice(0, ${MOST_ELEMENTS}))`));
  const until = performance.now() + FADE_MS;
  let [links, elements] = await Promise.all([linksOf(locator), read()]);
  while (mayFadeIn && elements[0]?.visible === false && performance.now() < until) {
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

module.exports = { factsAfter, factsBefore, windowOf };
