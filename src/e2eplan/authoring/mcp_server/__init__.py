"""The MCP server through which a coding agent explores an app and records cases."""
