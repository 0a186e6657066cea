"""The proxy through which a plan sees, answers and refuses the requests of its apps and commands."""
