"""Passes a person's input on to the app, and records it as steps."""
