"""Starts, attaches to and stops an Electron, web or stdio app."""
