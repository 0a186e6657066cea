// Runs a plan's JavaScript and gives {json}, in which undefined is told apart from null.
async (json, source, run = eval, ...given) => {
  let value;
  try {
    value = run(source);
  } catch (error) {
    if (!(error instanceof SyntaxError && /await/.test(error.message + source))) throw error;
    value = run(`(async () => (${source}))()`);
  }
  value = await (typeof value === 'function' ? value(...given) : value);
  try {
    return { json: json(value) ?? null, why: 'the value is undefined' };
  } catch (error) {
    return { json: null, why: `the value is no JSON: ${error.message.split('\n')[0]}` };
  }
};
