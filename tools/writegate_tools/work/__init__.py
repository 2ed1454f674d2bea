"""The work record: what ran, what changed and what was pushed."""
