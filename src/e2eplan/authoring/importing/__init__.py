"""Turns a test plan that is written in prose into plans."""
