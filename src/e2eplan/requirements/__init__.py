"""What the plans say of each requirement, and the plans as a document for review."""
