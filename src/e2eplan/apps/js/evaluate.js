// Runs a plan's JavaScript and gives {json}, in which undefined is told apart from null.
async (json, source) => {
  let value;
  try {
    value = (0, eval)(source);
  } catch (error) {
    if (!(error instanceof SyntaxError && /await/.test(error.message + source))) throw error;
    value = (0, eval)(`(async () => (${source}))()`);
  }
  value = await (typeof value === 'function' ? value() : value);
  try {
    return { json: json(value) ?? null, why: 'the value is undefined' };
  } catch (error) {
    return { json: null, why: `the value is no JSON: ${error.message.split('\n')[0]}` };
  }
};
