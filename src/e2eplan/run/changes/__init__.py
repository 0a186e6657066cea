"""Which cases a change in Git may affect."""
