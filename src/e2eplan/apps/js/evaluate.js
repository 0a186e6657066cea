// Runs a plan's JavaScript and gives {json}, in which undefined is told apart from null.
async (source) => {
  let value;
  try {
    value = (0, eval)(source);
  } catch (error) {
    if (!(error instanceof SyntaxError && /await/.test(error.message + source))) throw error;
    value = (0, eval)(`(async () => (${source}))()`);
  }
  value = await (typeof value === 'function' ? value() : value);
  const plain = (_key, item) => {
    if (item instanceof Map) return Object.fromEntries(item);
    if (item instanceof Set) return [...item];
    return typeof item === 'bigint' ? Number(item) : item;
  };
  try {
    return { json: JSON.stringify(value, plain) ?? null, why: 'the value is undefined' };
  } catch (error) {
    return { json: null, why: `the value is no JSON: ${error.message.split('\n')[0]}` };
  }
};
