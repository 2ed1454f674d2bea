"""Sources, proofs and decisions, kept in SQLite."""

from writegate_tools.ledger.ledger import Ledger, LoggedDecision, default_path

__all__ = ["Ledger", "LoggedDecision", "default_path"]
