"""The tables of ledger format 1, by subject. Times are ISO 8601 text in UTC, and flags are 0 or 1."""

from writegate_tools.ledger.schema import core, guard, lineage, marks, tokens

FIRST_TABLES = (*core.TABLES, *guard.TABLES, *lineage.TABLES, *marks.TABLES, *tokens.TABLES)
