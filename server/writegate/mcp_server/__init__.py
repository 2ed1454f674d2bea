"""The MCP server: a thin shell on the three tool functions."""
