// Tells whose code has made a call, and through which of the suite's helpers.
const path = require('node:path');
const { fileURLToPath } = require('node:url');

/** @typedef {{ name: string, file: string, line: number }} Frame */

const DEPTH = 60;
const FRAME = /^\s+at (?:async )?(?:(.*?) \()?(.+?):(\d+):\d+\)?$/;

const isOurs = (/** @type {string} */ file) => file.startsWith(__dirname + path.sep);
const isPlaywrights = (/** @type {string} */ file) => /node_modules[\\/](@playwright|playwright|playwright-core)[\\/]/.test(file);
const isSuites = (/** @type {string} */ file) => path.isAbsolute(file) && !isOurs(file) && !/[\\/]node_modules[\\/]/.test(file);
const asPath = (/** @type {string} */ file) => (file.startsWith('file:') ? fileURLToPath(file) : file);

/** @param {Function} wrapper @param {typeof Error.prepareStackTrace} prepare @returns {any} */
function stackBelow(wrapper, prepare) {
  const before = { stackTraceLimit: Error.stackTraceLimit, prepareStackTrace: Error.prepareStackTrace };
  const holder = { stack: '' };
  Object.assign(Error, { stackTraceLimit: DEPTH, prepareStackTrace: prepare });
  try {
    Error.captureStackTrace(holder, wrapper);
    return holder.stack;
  } finally {
    Object.assign(Error, before);
  }
}

/** Whether the suite made the call, itself or through a library, and not Playwright, Node or we. @param {Function} wrapper */
function isCalledBySuite(wrapper) {
  /** @type {string[] | string} */
  const files = stackBelow(wrapper, (_, sites) => sites.map((site) => asPath(site.getFileName() ?? '')).filter(Boolean));
  if (!Array.isArray(files)) return false; // V8 is making another stack, for which a source map is read
  const deciding = files.find((file) => isSuites(file) || isOurs(file) || isPlaywrights(file) || file.startsWith('node:internal/modules'));
  return files.length > 0 && !files[0].startsWith('node:') && (deciding === undefined || isSuites(deciding));
}

/** The suite's own frames, outermost first, from where we last called into it. @param {Function} wrapper @returns {Frame[]} */
function suiteFrames(wrapper) {
  const frames = String(stackBelow(wrapper, Error.prepareStackTrace)).split('\n').flatMap((line) => {
    const [, name = '', file, row] = FRAME.exec(line) ?? [];
    return file ? [{ name: name.replace(/ \[as .*/, ''), file: asPath(file), line: Number(row) }] : [];
  });
  const first = frames.findIndex(({ file }) => isSuites(file));
  const ours = frames.findIndex(({ file }, index) => index > first && isOurs(file));
  return frames.slice(0, ours < 0 ? undefined : ours).filter(({ file }) => isSuites(file)).reverse();
}

module.exports = { isCalledBySuite, isOurs, suiteFrames };
