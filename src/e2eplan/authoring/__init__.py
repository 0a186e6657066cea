"""The tools with which people and agents write plans."""
