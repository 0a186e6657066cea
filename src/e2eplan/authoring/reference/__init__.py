"""The JSON Schema and the reference, both made from the declarations in the code."""
