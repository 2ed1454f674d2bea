"""What a tier found about one claim. Only the policy turns this into a verdict."""

from dataclasses import dataclass

from writegate_policies import Outcome
from writegate_tools.evidence import Evidence


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    reason: str
    evidence: tuple[Evidence, ...] = ()
    fix: str = ""
    """Advice that is more exact than the usual one for the verdict."""
