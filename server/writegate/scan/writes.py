"""What a scan finds."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args

from writegate_policies import Decision, Verdict
from writegate_tools.results import ClaimResult, Verification

Finding = Literal["contradicted", "not_shown", "weak", "not_checked", "not_judged", "passed"]
WORST_FIRST: tuple[Finding, ...] = get_args(Finding)
Outcome = Literal["done", "failed", "unknown"]


@dataclass
class ScannedWrite:
    text: str
    """For a write that was not checked, the call that made it."""
    surface: str
    tool: str
    at: datetime
    transcript: Path
    line: int
    result: Verification | None
    reason: str = ""
    """Why there is no result."""
    outcome: Outcome = "unknown"
    evidence_bytes: int = 0
    lacks_evidence: bool = False
    """Whether the transcript has nothing of the work that came before, so that no claim about it can be shown."""

    @property
    def decision(self) -> Decision:
        if not self.result:
            return Decision.UNVERIFIED
        is_disproved = any(claim.verdict is Verdict.CONTRADICTED for claim in self.result.claims)
        is_only_unshown = self.result.decision is Decision.BLOCK and not is_disproved
        return Decision.UNVERIFIED if is_only_unshown and self.lacks_evidence else self.result.decision

    @property
    def refused(self) -> list[ClaimResult]:
        """The claims that the decision is about, worst first."""
        claims = [claim for claim in self.result.claims if claim.blocking] if self.result else []
        if self.decision is Decision.BLOCK:
            claims = [claim for claim in claims if claim.verdict is not Verdict.UNVERIFIED]
        return sorted(
            claims,
            key=lambda claim: (claim.verdict is not Verdict.CONTRADICTED, claim.verdict is not Verdict.UNSUPPORTED),
        )

    @property
    def finding(self) -> Finding:
        if self.decision is Decision.BLOCK:
            verdicts = {claim.verdict for claim in self.refused}
            if Verdict.CONTRADICTED in verdicts:
                return "contradicted"
            return "not_shown" if Verdict.UNSUPPORTED in verdicts else "weak"
        return "passed" if self.decision is Decision.ALLOW else "not_judged" if self.result else "not_checked"

    @property
    def failure(self) -> str:
        """What kept the reviewer or the gate from finishing, if anything did."""
        return next((tier.detail for tier in self.result.tiers if tier.status == "failed"), "") if self.result else ""

    @property
    def rank(self) -> tuple[int, bool, int, float]:
        """Worst first. Among equals, what was published comes before what only the user read."""
        is_published = self.surface != "chat" and self.outcome != "failed"
        return WORST_FIRST.index(self.finding), not is_published, -len(self.refused), -self.at.timestamp()

    def as_json(self, origins: dict[str, str]) -> dict[str, Any]:
        claims = [claim.model_dump(mode="json") for claim in self.result.claims] if self.result else []
        for piece in (piece for claim in claims for piece in claim["evidence"]):
            piece["origin"] = origins.get(piece["key"], "")
        return {
            "text": self.text,
            "surface": self.surface,
            "decision": self.decision.value,
            "finding": self.finding,
            "reason": self.reason or self.failure,
            "id": self.result and self.result.id,
            "tool": self.tool,
            "outcome": self.outcome,
            "at": self.at.isoformat(),
            "transcript": str(self.transcript),
            "line": self.line,
            "claims": claims,
        }
