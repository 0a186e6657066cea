"""The altered runs of a case by which `e2e prove` learns what its claims depend on."""
