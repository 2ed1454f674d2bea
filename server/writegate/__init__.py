"""Writegate checks an agent's claims against what it really saw, before it writes.

Nothing heavy is imported here, so that a short-lived process starts quickly.
"""
