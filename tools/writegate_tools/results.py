"""What the three tools return. These fields are part of the public contract."""

import hashlib
from datetime import datetime
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from writegate_policies import Decision, Kind, Provenance, ScoreLine, Verdict

Acquired = Literal["declared", "captured", "pinned"]
CLASSES = (Provenance.LIVE, Provenance.REFERENCE, Provenance.RECORDED, Provenance.MEMORY)
REPORT: Final = "agent"


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class TableInfo(_Result):
    name: str
    columns: list[str]
    rows: int


class Registration(_Result):
    key: str
    provenance: Provenance | Literal["agent"] = Field(
        description="The class that the source has now, for a claim about now, or `agent` for a report."
    )
    acquired: Acquired
    fresh_until: datetime | None
    partial: str | None = Field(description="What shows that the source is only a page or a tail, if it is.")
    tables: list[TableInfo]
    cites: list[str] = Field(default=[], description="For a report, the original sources that its tags lead to.")
    dead_tags: list[str] = Field(default=[], description="For a report, its tags' keys that name no standing source.")


class Quote(_Result):
    key: str
    quote: str
    start: int
    end: int
    provenance: Provenance
    acquired: Acquired
    via: tuple[str, ...] = Field((), description="The reports that the source came through, innermost first.")

    @property
    def route(self) -> tuple[str, ...]:
        return (self.key, *self.via)


class Offer(_Result):
    """Arguments for `cite` that may settle a doubt."""

    sources: list[str]
    quote: str = ""
    query: str = ""


class ClaimResult(_Result):
    text: str
    start: int
    end: int
    kind: Kind
    provenance: Provenance
    sources: list[str]
    verdict: Verdict
    blocking: bool
    delta: int
    reason: str
    fix: str
    evidence: list[Quote]
    decided_by: Literal["gate", "reviewer"]
    offer: Offer | None

    @property
    def grounds(self) -> list[Quote]:
        """The evidence that decided the claim. What is shown for a doubtful one is only the nearest."""
        return [piece for piece in self.evidence if piece.key in self.sources]


class NotAClaim(_Result):
    start: int
    end: int
    reason: str


class Tier(_Result):
    name: Literal["gate", "reviewer"]
    status: Literal["ran", "not_needed", "failed"]
    claims: int
    detail: str
    seconds: float | None = None
    input_tokens: int | None = Field(None, description="Of a language model that reports them.")
    output_tokens: int | None = None


class Receipt(_Result):
    digest: str = Field(description="SHA-256 of the surface, a line feed and the clean text.")
    surface: str
    expires_at: datetime | None = Field(description="When the first reading behind a claim about now goes stale.")


class Verification(_Result):
    id: str
    decision: Decision
    surface: str
    score: int
    threshold: int
    score_lines: list[ScoreLine]
    claims: list[ClaimResult]
    not_claims: list[NotAClaim]
    tiers: list[Tier]
    clean_text: str
    receipt: Receipt | None

    @property
    def digest(self) -> str:
        return digest_of(self.surface, self.clean_text)

    @property
    def rests_on(self) -> list[str]:
        """The sources that decided the claims, and the reports that they came through."""
        return list(dict.fromkeys(key for claim in self.claims for piece in claim.grounds for key in piece.route))


def digest_of(surface: str, clean_text: str) -> str:
    return hashlib.sha256(f"{surface}\n{clean_text}".encode()).hexdigest()


class Citation(_Result):
    cited: str = Field(description="The claim, with its tag if a source supports it.")
    verdict: Verdict
    provenance: Provenance
    evidence: list[Quote]
    reason: str
    fix: str


class Citations(Citation):
    """With several claims, the fields at the top are those of the one that fared worst."""

    results: list[Citation]
