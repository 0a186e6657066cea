"""The built-in verbs, by family."""
