"""Takes V8's coverage from the pages and the Node processes of a session."""
