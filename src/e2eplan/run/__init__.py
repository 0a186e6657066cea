"""Selects and schedules cases, executes them in worker processes, and decides their verdicts."""
