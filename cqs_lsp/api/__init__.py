"""Every answer that the product gives, as plain data. The LSP, CLI and MCP layers only adapt it."""
