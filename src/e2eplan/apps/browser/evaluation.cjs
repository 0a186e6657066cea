// Runs a plan's JavaScript, in a page or in the main process.

/** Runs first in each page. Apps replace `eval` with a function that throws, so Playwright and our scripts use this copy. */
const keepEval = () => Reflect.defineProperty(globalThis, Symbol.for('e2e.eval'), { value: globalThis.eval });
const realEval = () => Reflect.get(globalThis, Symbol.for('e2e.eval')) ?? eval;

/** A value of the app's as JSON text, or undefined. @param {unknown} value */
const json = (value) => JSON.stringify(value, (_key, item) => {
  if (item instanceof Map) return [...item.keys()].some((key) => Object(key) === key) ? [...item] : Object.fromEntries(item);
  if (item instanceof Set) return [...item];
  return typeof item === 'bigint' ? Number(item) : item;
});

/**
 * Gives {json}, in which undefined is told apart from null.
 * Statements that await are not run: it gives {awaits: true}, as only the debugger can tell their value.
 * @param {string} source @param {(code: string) => any} run @param {unknown[]} given
 */
async function evaluate(source, run = realEval(), ...given) {
  const parses = (/** @type {string} */ code) => {
    try { run(`if (false) {${code}\n}`); } catch (error) { return !(error instanceof SyntaxError); }
    return true;
  };
  const body = `(async () => {${source}\n})()`;
  const expression = `(async () => (${source}\n))()`;
  let code = source;
  if (/\b(await|return)\b/.test(source) && (parses(body) || parses(expression))) {
    // A script would take `await (x)` for a call. It cannot misread the word twice over.
    const isScript = parses(source.replace(/(?<![.$]|\bfor\s+)\bawait(?=\s*[([`+\-/\n])/g, 'await await'));
    const returns = () => !parses(source.replace(/\bfor\s+await\b/g, 'for').replace(/\bawait\b/g, 'void'));
    if (!isScript && parses(expression)) code = expression;
    else if (!isScript && returns()) code = body;
    else if (!isScript) return { awaits: true };
  }
  let value = run(code);
  value = typeof value === 'function' ? value(...given) : value;
  // A promise that nothing holds may be collected, and the step would then fail for that instead of for its time limit.
  if (value instanceof Promise) Reflect.set(globalThis, Symbol.for('e2e.awaited'), value);
  value = await value;
  try {
    return { json: json(value) ?? null, why: 'the value is undefined' };
  } catch (/** @type {any} */ error) {
    return { json: null, why: `the value is no JSON: ${error.message.split('\n')[0]}` };
  }
}

/** Runs code with `element` in scope. @param {Element} element @returns {(code: string) => any} */
const evalWith = (element) => (code) => realEval()('(function (eval, element) { return eval(arguments[2]); })')(realEval(), element, code);

/** Null unless there is just one element. @param {Element[]} elements @param {string} source */
async function evaluateOn([element, ...others], source) {
  if (!element || others.length) return null;
  const reply = await evaluate(source, evalWith(element), element);
  return 'awaits' in reply ? evaluate(`(async () => {${source}\n})()`, evalWith(element)) : reply;
}

module.exports = { evalWith, evaluate, evaluateOn, json, keepEval, realEval };
