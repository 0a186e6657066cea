"""Coverage, mutants and loaded files: what is put into an app's own code as it loads."""
