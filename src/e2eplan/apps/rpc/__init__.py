"""Apps that speak JSON-RPC."""
