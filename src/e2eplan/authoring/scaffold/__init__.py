"""What `e2e init` writes for a project."""
