"""Turns a Playwright Test suite into plans, by running it once."""
