export default { testDir: 'tests', fullyParallel: true };
