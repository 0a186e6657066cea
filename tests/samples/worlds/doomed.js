function mayHaveRun() {}
