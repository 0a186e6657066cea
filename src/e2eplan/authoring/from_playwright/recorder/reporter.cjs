// Tells how each test ended, and lists whatever it did that the journal has not seen.
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { isOurs } = require('./callers.cjs');

/** @param {string} kind @param {object} fields */
const tell = (kind, fields) => fs.appendFileSync(path.join(String(process.env.E2E_IMPORT_FOLDER), 'report'), `${JSON.stringify({ kind, ...fields })}\n`);

/** @param {any} suite @returns {any[]} From the root down. */
const suitesAround = (suite) => (suite ? [...suitesAround(suite.parent), suite] : []);

/** @param {any} step @returns {any[]} */
function unseenIn(step) {
  if (!/^(expect|pw:api)$/.test(step.category)) return step.steps.flatMap(unseenIn);
  const isSeen = !step.location || isOurs(step.location.file);
  return isSeen ? step.steps.flatMap(unseenIn) : [{ title: step.title, ...step.location, began: step.startTime.getTime() }];
}

module.exports = class {
  printsToStdio() {
    return false;
  }

  /** Tests that may run in parallel get a worker each, so that none meets what another has left. Playwright has no public way to ask for that. @param {any} run */
  preprocess({ suite }) {
    for (const test of suite.allTests()) {
      const around = suitesAround(test.parent);
      const inOrder = around.find((its) => its.type !== 'root' && its.type !== 'project' && /^(serial|default)$/.test(its._parallelMode));
      const together = around.some((its) => its._parallelMode === 'parallel') ? inOrder : around.find((its) => its.type === 'file');
      test._workerHash += (together?.allTests()[0] ?? test).id;
    }
  }

  onBegin(/** @type {any} */ config) {
    this.configFile = config.configFile;
  }

  /** What reporters are given lacks a list of servers, and the assertions' time limit. The file is loaded already. */
  async onEnd() {
    if (!this.configFile) return;
    const loaded = require.cache[this.configFile]?.exports ?? await import(pathToFileURL(this.configFile).href);
    const { webServer = [], expect } = loaded.default ?? loaded;
    tell('config', { servers: [webServer].flat(), expect_timeout: expect?.timeout });
  }

  onError(/** @type {any} */ error) {
    tell('error', { message: error.message ?? error.value, ...error.location });
  }

  /** @param {any} test @param {any} result */
  onTestEnd(test, result) {
    const hooks = result.steps.filter((/** @type {any} */ step) => step.category === 'hook');
    const [before, after] = ['Before Hooks', 'After Hooks'].map((title) => hooks.find((/** @type {any} */ step) => step.title === title));
    const around = suitesAround(test.parent);
    const { use, outputDir } = test.parent.project();
    tell('test', {
      id: test.id,
      title: test.title,
      groups: around.filter((its) => its.type === 'describe' && its.title).map((its) => its.title),
      file: test.location.file,
      line: test.location.line,
      tags: test.tags,
      status: result.status,
      expected: test.expectedStatus,
      error: result.error?.message,
      timeout: test.timeout,
      body_began: before ? before.startTime.getTime() + before.duration : 0,
      body_ended: after?.startTime.getTime(),
      testid_attribute: use.testIdAttribute,
      output: outputDir,
      unseen: result.steps.flatMap(unseenIn),
    });
  }
};
