"""Hears what happens in pages: their changes, their consoles and their requests."""
