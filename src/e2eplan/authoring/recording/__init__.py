"""From steps that were tried to a saved case, and from an element to a target."""
