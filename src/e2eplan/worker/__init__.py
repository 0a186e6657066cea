"""The child process that holds sessions, and the one protocol in which it is spoken to."""
