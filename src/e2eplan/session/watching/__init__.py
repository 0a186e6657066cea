"""Reads a claim's probes before its turn, for what comes and goes meanwhile."""
