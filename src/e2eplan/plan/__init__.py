"""YAML to validated plans that remember their lines."""
