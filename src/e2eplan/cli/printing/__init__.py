"""What several commands print, and where."""
