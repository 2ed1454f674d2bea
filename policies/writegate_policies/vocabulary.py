"""The words that policies, results and the ledger share."""

from collections.abc import Iterable
from enum import StrEnum


class Provenance(StrEnum):
    """Where something came from, strongest first."""

    LIVE = "live"
    REFERENCE = "reference"
    RECORDED = "recorded"
    MEMORY = "memory"
    KNOWLEDGE = "knowledge"

    @property
    def strength(self) -> int:
        return -list(Provenance).index(self)


def weakest(classes: Iterable[Provenance]) -> Provenance:
    return min(classes, key=lambda provenance: provenance.strength, default=Provenance.KNOWLEDGE)


class Kind(StrEnum):
    STATE = "state"
    COUNT = "count"
    TIMELINE = "timeline"
    IDENTIFIER = "identifier"
    ACTION = "action"
    FACT = "fact"
    DEFINITION = "definition"
    ROOT_CAUSE = "root_cause"
    RECOMMENDATION = "recommendation"


class Stakes(StrEnum):
    SCRATCH = "scratch"
    SHARED = "shared"
    RECORD = "record"


class Verdict(StrEnum):
    SUPPORTED = "supported"
    GUESS = "guess"
    WEAK = "weak"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


class Decision(StrEnum):
    ALLOW = "allow"
    BLOCK = "block"
    UNVERIFIED = "unverified"
