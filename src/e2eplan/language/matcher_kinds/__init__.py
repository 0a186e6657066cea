"""The built-in matchers, a family in each file."""
