"""Checking what goes with a change to a repository: its message or description, and its documents."""
