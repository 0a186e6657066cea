// Runs first in each page. Apps replace `eval` with a function that throws, so Playwright and our scripts use this copy.
Reflect.defineProperty(globalThis, Symbol.for('e2e.eval'), { value: globalThis.eval });
