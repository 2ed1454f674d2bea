"""Decisions that a person marked as wrong."""

TABLES: tuple[str, ...] = ()
