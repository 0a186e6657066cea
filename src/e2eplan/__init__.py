"""Declarative end-to-end test plans for desktop apps. What `python:` functions and plugins need is in `e2eplan.api`."""

__version__ = "0.2.0"
