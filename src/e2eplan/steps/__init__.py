"""The vocabulary: one file a family, written against a context protocol."""
