"""The stored format: how evidence is written, redacted and read."""
