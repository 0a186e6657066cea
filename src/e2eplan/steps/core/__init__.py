"""What a step is, what it can reach, and how it waits."""
