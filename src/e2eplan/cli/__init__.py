"""The commands, one file each, behind one error boundary."""
