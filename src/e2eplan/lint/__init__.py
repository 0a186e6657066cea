"""Finds what is wrong with plans before anything starts."""
