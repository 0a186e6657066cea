"""Makes apps ready before the first case, and tells which version of each runs."""
