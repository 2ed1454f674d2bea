"""Hooks for hosts whose own shell and edit tools bypass MCP. Nothing is imported here: a hook starts for every call."""
