"""Sources, proofs and decisions, kept in SQLite or PostgreSQL."""

from writegate_tools.ledger.decisions import LoggedDecision
from writegate_tools.ledger.ledger import Ledger
from writegate_tools.ledger.location import Location, PostgresUrl, as_argument, default_path, locate

__all__ = ["Ledger", "Location", "LoggedDecision", "PostgresUrl", "as_argument", "default_path", "locate"]
