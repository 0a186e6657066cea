"""From a point of a window to a target that finds that element."""
