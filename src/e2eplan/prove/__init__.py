"""`e2e prove`: shows that claims can fail."""
