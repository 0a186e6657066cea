"""Selects cases, and runs them on workers."""
