// Runs in Electron's main process. Lets a stand-in refuse the arguments that Electron's own function would.
() => ({
  // Each test is for one argument that must be there.
  demand(given, ...tests) {
    tests.forEach((fits, index) => {
      if (index >= given.length) throw new TypeError('Insufficient number of arguments.');
      const value = given[index];
      if (fits(value)) return;
      const shown = typeof value === 'string' || value === null || value === undefined ? value : '';
      throw new TypeError(`Error processing argument at index ${index}, conversion failure from ${shown}`);
    });
    return given;
  },
});
