"""How steps read, change and compare files."""
