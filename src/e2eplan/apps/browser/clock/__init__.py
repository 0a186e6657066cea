"""An app's `clock`."""
