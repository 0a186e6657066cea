"""The child processes of the studio and the MCP server. Apps, plugins and a plan's Python live only there."""
