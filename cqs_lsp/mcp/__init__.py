"""The MCP server: a thin adapter over the api."""
