"""Small leaves that any layer may use: errors, positions, specs and YAML."""
