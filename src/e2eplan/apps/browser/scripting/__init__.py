"""Calls the JavaScript and TypeScript functions of `script` steps."""
