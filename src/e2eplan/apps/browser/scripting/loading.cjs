// Loads a team's helpers as their own Playwright Test would, though no test is running.
const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

/** No public API loads TypeScript as the test runner does. Its own loader has moved once. @param {NodeJS.Require} theirs */
function loaderOf(theirs) {
  try {
    return theirs('playwright/lib/common').transform.requireOrImport;
  } catch {
    const folder = path.dirname(theirs.resolve('playwright/package.json'));
    if (theirs('node:fs').existsSync(path.join(folder, 'lib/common/esmLoaderHost.js'))) theirs(path.join(folder, 'lib/common/esmLoaderHost.js')).registerESMLoader();
    return theirs(path.join(folder, 'lib/transform/transform.js')).requireOrImport;
  }
}

/** Each `test`, also one that `extend` makes, gets its `step` from one class. @param {any} test */
function allowSteps(test) {
  const step = async (/** @type {string} */ _title, /** @type {Function} */ body) => body({ attach: async () => {}, skip() {}, titlePath: [] });
  const own = Object.getOwnPropertySymbols(test).map((key) => test[key]).find((it) => it?._step);
  // Newer versions first say whether the step is to be skipped.
  if (own) Object.getPrototypeOf(own)._step = async (/** @type {any[]} */ ...given) => {
    const body = given.findIndex((it) => typeof it === 'function');
    return body === 2 && given[0] === 'skip' ? undefined : step('', given[body]);
  };
  test.step = Object.assign(step, { skip: async () => {} });
}

/**
 * @param {string} folder of the package `playwright`, `@playwright/test` or `playwright-core`
 * @returns {{ playwright: any, load: (file: string) => Promise<any> }}
 */
function prepare(folder) {
  const theirs = createRequire(path.join(folder, 'package.json'));
  if (theirs('./package.json').name === 'playwright-core') return { playwright: theirs(folder), load: (file) => import(pathToFileURL(file).href) };
  allowSteps(theirs('playwright/test').test);
  return { playwright: theirs(folder), load: loaderOf(theirs) };
}

module.exports = { prepare };
