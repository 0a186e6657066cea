"""Help with writing plans by hand: the JSON Schema, the reference and a first plan."""
