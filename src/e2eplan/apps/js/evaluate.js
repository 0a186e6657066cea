// Runs a plan's JavaScript and gives {json}, in which undefined is told apart from null.
// Statements that await are not run: it gives {awaits: true}, as only the debugger can tell their value.
async (json, source, run = globalThis[Symbol.for('e2e.eval')] ?? eval, ...given) => {
  const parses = (code) => {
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
  if (value instanceof Promise) globalThis[Symbol.for('e2e.awaited')] = value;
  value = await value;
  try {
    return { json: json(value) ?? null, why: 'the value is undefined' };
  } catch (error) {
    return { json: null, why: `the value is no JSON: ${error.message.split('\n')[0]}` };
  }
};
