"""Pictures and films of windows, with their secrets painted over."""
