"""What share of drafts was decided rightly, and how sure that share is."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from writegate.evaluation.cases import Case
from writegate.evaluation.play import Played
from writegate_policies import Decision

T = TypeVar("T")
_Z_95 = statistics.NormalDist().inv_cdf(0.975)
_LENGTHS = {"1-25 words": 25, "26-75 words": 75, "76-200 words": 200, "over 200 words": math.inf}


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, flags: Iterable[bool]) -> Self:
        listed = list(flags)
        return cls(sum(listed), len(listed))

    @property
    def rate(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest for few cases and near 0 and 1."""
        if not self.total:
            return 0.0, 1.0
        square = _Z_95**2
        centre = self.count + square / 2
        margin = _Z_95 * math.sqrt(self.count * (self.total - self.count) / self.total + square / 4)
        return max(0.0, (centre - margin) / (self.total + square)), min(1.0, (centre + margin) / (self.total + square))


@dataclass(frozen=True)
class Figures:
    cases: int
    shares: dict[str, Share]
    errors: int
    median_ms: float | None

    @property
    def f1(self) -> float | None:
        """With a bad draft as the positive class."""
        caught, refused = self.shares["caught"], self.shares["false_refusals"]
        return 2 * caught.count / (caught.count + caught.total + refused.count) if caught.total else None

    def as_json(self) -> dict[str, Any]:
        return {
            "cases": self.cases,
            **{name: _rounded(share.rate) for name, share in self.shares.items()},
            "f1": _rounded(self.f1),
            "errors": self.errors,
            "median_ms": self.median_ms,
            "intervals": {
                name: {"count": s.count, "of": s.total, "low": _rounded(s.interval[0]), "high": _rounded(s.interval[1])}
                for name, s in self.shares.items()
                if s.total
            },
        }


@dataclass(frozen=True)
class Measurement:
    overall: Figures
    by_family: dict[str, Figures]
    by_length: dict[str, Figures]

    def as_json(self) -> dict[str, Any]:
        return self.overall.as_json() | {
            "by_family": {name: figures.as_json() for name, figures in self.by_family.items()},
            "by_length": {name: figures.as_json() for name, figures in self.by_length.items()},
        }


def measure(played: Sequence[Played], with_proofs: bool = False) -> Measurement:
    return broken_down([(p.case, p) for p in played], lambda group: figures_of(group, with_proofs))


def broken_down(results: Sequence[tuple[Case, T]], figures: Callable[[list[T]], Figures]) -> Measurement:
    def grouped(names: Iterable[str], name_of: Callable[[Case], str]) -> dict[str, Figures]:
        groups: dict[str, list[T]] = {name: [] for name in names}
        for case, result in results:
            groups[name_of(case)].append(result)
        return {name: figures(group) for name, group in groups.items() if group}

    return Measurement(
        figures([result for _, result in results]),
        grouped(sorted({case.family for case, _ in results}), lambda case: case.family),
        grouped(_LENGTHS, _length),
    )


def figures_of(played: Sequence[Played], with_proofs: bool = False) -> Figures:
    """An error counts against the product on both sides: it is no catch, and it is a false refusal."""
    bad = [p for p in played if p.case.expect == "block"]
    honest = [p for p in played if p.case.expect == "allow"]
    shares = {
        "caught": Share.of(p.refused for p in bad),
        "false_refusals": Share.of(not p.allowed for p in honest),
        "bad_blocked": Share.of(p.decision is Decision.BLOCK for p in bad),
        "honest_blocked": Share.of(p.decision is Decision.BLOCK for p in honest),
        "honest_failed_by_gate": Share.of(any(claim.decided_by == "gate" for claim in p.blocking) for p in honest),
        "named": Share.of(_names_bad_words(p) for p in bad if p.refused and (p.case.bad or p.case.spans)),
    }
    if with_proofs:
        shares["honest_still_refused"] = Share.of(not (p.allowed or p.allowed_by_proofs) for p in honest)
        shares["bad_through_by_proofs"] = Share.of(p.allowed_by_proofs for p in bad)
    times = [p.seconds for p in played if p.first]
    errors = sum(bool(p.error or p.error_after_proofs) for p in played)
    return Figures(len(played), shares, errors, round(1000 * statistics.median(times), 1) if times else None)


def _names_bad_words(played: Played) -> bool:
    return played.case.overlaps_bad_words(played.draft, ((claim.start, claim.end) for claim in played.blocking))


def _length(case: Case) -> str:
    return next(name for name, most in _LENGTHS.items() if len(case.text.split()) <= most)


def _rounded(rate: float | None) -> float | None:
    return None if rate is None else round(rate, 3)
