// Node loads this into each process of the suite's run. In Playwright's workers, it begins the journal.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');

const { E2E_IMPORT_FOLDER: folder = '', E2E_IMPORT_CLI: cli = '' } = process.env;

function begin() {
  const { journal } = require('./journal.cjs');
  const own = path.join(folder, `worker-${process.pid}`);
  const [home, temp] = ['home', 'temp'].map((name) => path.join(own, name));
  for (const made of [home, temp]) fs.mkdirSync(made, { recursive: true });
  Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: temp, TEMP: temp, TMP: temp });
  Object.assign(process.env, process.platform === 'win32' && { APPDATA: home, LOCALAPPDATA: home }, process.platform === 'darwin' && { CFFIXED_USER_HOME: home });
  for (const name of Object.keys(process.env).filter((each) => /^XDG_\w+_HOME$/.test(each))) delete process.env[name];
  journal.file = path.join(own, 'journal');
  process.on('exit', () => fs.writeFileSync(path.join(own, 'environment'), JSON.stringify(process.env), { mode: 0o600 }));

  const playwright = Module.createRequire(cli)('playwright/test');
  const { info, mergeTests } = playwright;
  journal.testId = () => {
    try {
      return info().testId;
    } catch {
      return undefined; // between tests
    }
  };
  journal.refund = (milliseconds) => journal.testId() && info().timeout && info().setTimeout(info().timeout + milliseconds);
  const { noteAssertions, noteAsserts } = require('./assertions.cjs');
  noteAsserts(require('node:assert'));
  noteAssertions(playwright);
  playwright.mergeTests = (/** @type {any[]} */ ...tests) => noteAssertions(mergeTests(...tests));
  require('./objects.cjs').noteLaunches(playwright._electron, { HOME: home, USERPROFILE: home, TMPDIR: temp, TEMP: temp, TMP: temp });
  require('./files.cjs').noteFiles();
  require('./surroundings.cjs').noteSurroundings();
  Module.syncBuiltinESMExports();
}

if (process.send && require('node:worker_threads').isMainThread && /playwright[\\/]lib[\\/](worker[\\/]|common[\\/]process)/.test(process.argv[1])) begin();
