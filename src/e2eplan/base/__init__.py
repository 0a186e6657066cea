"""Small leaves that any layer may use: errors, YAML with positions, expressions, matchers."""
