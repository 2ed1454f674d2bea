"""The evidence for one claim: the records that bear on it, and what can be worked out from them."""

from writegate_tools.english.matching.calculations import Calculation
from writegate_tools.english.matching.hits import RecordMatch
from writegate_tools.english.matching.match import Match, match_claim
from writegate_tools.english.matching.terms import Term, Terms

__all__ = ["Calculation", "Match", "RecordMatch", "Term", "Terms", "match_claim"]
