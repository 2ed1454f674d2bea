"""The evidence for one claim: the records that bear on it, and what can be worked out from them."""

from writegate_tools.english.matching.hits import Hit
from writegate_tools.english.matching.match import Match, match_claim
from writegate_tools.english.matching.needs import Need, Needs
from writegate_tools.english.matching.workings import Working

__all__ = ["Hit", "Match", "Need", "Needs", "Working", "match_claim"]
