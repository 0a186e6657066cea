"""What plans compute with: expressions, matchers, picks, patterns and normalising."""
