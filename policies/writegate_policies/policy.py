"""The shape of a policy, and the conditions under which one may be used."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from writegate_policies.calls import Files, Guarding, ToolRule
from writegate_policies.table import SourceClass, Table
from writegate_policies.vocabulary import Kind, Provenance, Stakes, weakest

Bar = Annotated[tuple[SourceClass, ...], Field(min_length=1)]
Seconds = Annotated[StrictInt, Field(gt=0, le=365 * 86_400)]
Credit = Annotated[StrictInt, Field(ge=0)]
Penalty = Annotated[StrictInt, Field(le=0)]


class Freshness(Table):
    seconds: Seconds
    by_origin: dict[str, Seconds] = Field(default_factory=dict)


class Bars(Table):
    """The classes that each kind of claim may rest on."""

    state: Bar
    count: Bar
    count_now: Bar
    timeline: Bar
    identifier: Bar
    action: Bar
    fact: Bar
    definition: Bar
    root_cause: Bar
    recommendation: Bar


class Level(Table):
    """The rules for one level of stakes."""

    threshold: StrictInt
    guesses: StrictBool
    guess_headings: tuple[str, ...] = ()
    guess_points: Penalty
    recommendations: Literal["free", "names", "supported"]
    reviewer: str | None = None
    bars: Bars

    def bar(self, kind: Kind, about_now: bool) -> tuple[Provenance, ...]:
        bar: tuple[Provenance, ...] = getattr(self.bars, "count_now" if kind is Kind.COUNT and about_now else kind)
        return bar

    def allows_guess(self, headings: tuple[str, ...]) -> bool:
        named = {heading.casefold().strip(" :") for heading in self.guess_headings}
        return self.guesses or any(heading.casefold().strip(" :") in named for heading in headings)


class Score(Table):
    start: StrictInt
    credit_cap: Credit
    live: Credit
    reference: Credit
    recorded: Credit
    weak: Penalty
    unsupported: Penalty
    contradicted: Penalty


class FixedForms(Table):
    """Words that need no reviewer, as regular expressions that must match the whole of a part or of the draft."""

    parts: tuple[re.Pattern[str], ...] = ()
    drafts: tuple[re.Pattern[str], ...] = ()


class Policy(Table):
    format: Literal[1]
    name: str
    declared_at_best: SourceClass
    declared_when_guarded: SourceClass
    references: tuple[str, ...] = ()
    freshness: Freshness
    surfaces: dict[str, Stakes]
    score: Score
    stakes: dict[Stakes, Level]
    guard: Guarding = Guarding()
    # These say what is checked and not how it is judged, so they are left out of the copy kept with each decision.
    tools: tuple[ToolRule, ...] = Field(default=(), exclude=True)
    files: Files = Field(default=Files(), exclude=True)
    fixed_forms: FixedForms = Field(default=FixedForms(), exclude=True)

    def level(self, surface: str) -> Level:
        return self.stakes[self.surfaces[surface]]

    def guarded(self) -> Self:
        """The policy behind the gateway or the hooks, where what the agent really saw is captured."""
        return self.model_copy(
            update={"declared_at_best": weakest([self.declared_at_best, self.declared_when_guarded])}
        )

    @model_validator(mode="after")
    def _padding_cannot_lift_a_bad_claim(self) -> Self:
        best = self.score.start + self.score.credit_cap
        for stakes, level in self.stakes.items():
            if level.threshold > best:
                raise ValueError(f"`stakes.{stakes}.threshold` is above {best}, the highest score that a draft can get")
            for verdict in ("weak", "unsupported", "contradicted"):
                padded = best + getattr(self.score, verdict)
                if padded >= level.threshold:
                    raise ValueError(
                        f"true padding could lift a bad claim: `score.start`, `score.credit_cap` and `score.{verdict}` "
                        f"add up to {padded}, which reaches `stakes.{stakes}.threshold` ({level.threshold})"
                    )
        return self

    @model_validator(mode="after")
    def _writes_go_to_known_surfaces(self) -> Self:
        named = {f"tools.{at}.surface": rule.surface for at, rule in enumerate(self.tools)}
        named |= {f"files.on_edit.{pattern}": surface for pattern, surface in self.files.on_edit.items()}
        named |= {f"files.on_commit.{pattern}": surface for pattern, surface in self.files.on_commit.items()}
        for key, surface in named.items():
            if surface not in self.surfaces:
                raise ValueError(f"`{key}`: unknown surface `{surface}`; the surfaces are {', '.join(self.surfaces)}")
        return self
