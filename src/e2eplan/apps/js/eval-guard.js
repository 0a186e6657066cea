// Runs in each page. Apps replace `eval` with a function that throws, and Playwright runs all its scripts through it.
// An app that uses `Object.defineProperty` for that gets past this guard, and steps that run a script then fail.
{
  const real = window.eval;
  const { Error } = window;
  let apps = real;
  const callerIsOurs = () => String(new Error().stack).split('\n')[3]?.includes('UtilityScript.');
  Object.defineProperty(window, 'eval', {
    configurable: true,
    get: Object.assign(() => (apps === real || callerIsOurs() ? real : apps), { real }), // `real` is for our own scripts
    set: (replacement) => { apps = replacement; },
  });
}
