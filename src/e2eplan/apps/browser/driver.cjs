// Loaded ahead of Playwright's driver, to spare it work that a run gains nothing by, and to let it into pages that replace `eval`.
const fs = require('node:fs');
const http = require('node:http');
/** @type {any} */
const Module = require('node:module');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');
const { crc32 } = require('node:zlib');

const CACHE = path.join(__dirname, '__pycache__');
const WARM_MS = 1000;

// A changed flag voids the compiled code that Node has for its own modules, so those that it will need come first.
for (const name of ['assert', 'child_process', 'crypto', 'dns', 'fs/promises', 'http2', 'https', 'perf_hooks', 'readline']) require(name);
void globalThis.Request;

// It only passes messages on, so optimising its code costs more than it saves, and so does collecting a tiny heap.
v8.setFlagsFromString('--no-maglev --no-turbofan --no-parallel-scavenge --semi-space-growth-factor=16');

// It offers to compress what it says to Chromium, which over loopback only costs both of them time.
const { request } = http;
http.request = (/** @type {any} */ options, /** @type {any[]} */ ...rest) => {
  if (options.path?.startsWith('/devtools/')) delete options.headers?.['Sec-WebSocket-Extensions'];
  return request(options, ...rest);
};

/** V8 refuses the code of another version, but checks only a source's length. The sum covers both source and code. @param {string} source @param {Buffer} code */
const sumOf = (source, code) => crc32(code, crc32(source));

/** @param {string} file @param {string} source */
function storedCode(file, source) {
  try {
    const stored = fs.readFileSync(file);
    return stored.readUInt32LE() === sumOf(source, stored.subarray(4)) ? stored.subarray(4) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} file @param {string} source @param {vm.Script} script */
function store(file, source, script) {
  try {
    fs.accessSync(CACHE, fs.constants.W_OK);
    const code = script.createCachedData();
    const sum = Buffer.alloc(4);
    sum.writeUInt32LE(sumOf(source, code));
    fs.writeFileSync(file, Buffer.concat([sum, code]));
  } catch {
    // A folder that is read-only or full only means that the next start compiles again.
  }
}

/** What it runs in a page calls the page's `eval`. See evaluation.cjs. @param {string} source */
const withRealEval = (source) => source.replace(/\bthis\.(global|window)\.eval\(/g, '(this.$1[Symbol.for(`e2e.eval`)] ?? this.$1.eval)(');

// Half of its start is compiling its two bundles. Node's own cache would hold none of the functions that they call.
const compile = Module.prototype._compile;
/** @param {string} given @param {string} filename @param {unknown[]} rest */
Module.prototype._compile = function (given, filename, ...rest) {
  const source = filename.endsWith('coreBundle.js') ? withRealEval(given) : given;
  if (!crc32 || !/[\\/](core|utils)Bundle\.js$/.test(filename)) return compile.call(this, source, filename, ...rest);
  const file = path.join(CACHE, `${path.basename(filename, '.js')}.v8`);
  const cachedData = storedCode(file, source);
  const script = new vm.Script(Module.wrap(source), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    setImmediate(() => setTimeout(() => store(file, source, script), WARM_MS).unref());
  }
  const own = [this.exports, Module.createRequire(filename), this, filename, path.dirname(filename)];
  return script.runInThisContext().apply(this.exports, own);
};
