"""One sandbox with its fixtures and apps, in which steps are performed and claims are judged."""
