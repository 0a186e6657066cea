"""How a step finds the element that it is about."""
