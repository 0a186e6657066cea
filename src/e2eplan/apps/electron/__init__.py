"""Electron apps, and the hooks in their main process."""
