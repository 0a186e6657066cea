"""Judges probes and claims, and puts steps into words."""
