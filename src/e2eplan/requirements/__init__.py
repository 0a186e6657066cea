"""Requirement coverage, and the way between prose plans and YAML ones."""
