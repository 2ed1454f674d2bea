"""Past decisions under another policy. What the gate and the reviewer found is reused, and nothing is checked again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache, partial

from pydantic import TypeAdapter

from writegate_policies import Decision, Finding, Kind, Outcome, Policy, Provenance, Verdict, class_at, judge, meets_bar
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.outlines import outline
from writegate_tools.ledger.watches import watched
from writegate_tools.results import Quote

_FINDINGS = TypeAdapter(list[Finding])
_PAGE = 500
_UNCHECKED_STEPS = ("states no fact", "step")
_MAY_BE_A_STEP = "the reviewer found no claim"
"""A language model says this of a step too, unless it is told that steps need support."""
_LAXEST_FIRST = ("free", "names", "supported")


@dataclass(frozen=True)
class ChangedClaim:
    text: str
    before: Verdict | None
    """None for a step that was not checked."""
    after: Verdict | None


@dataclass(frozen=True)
class Change:
    decision: str
    made_at: datetime
    task: str
    surface: str
    before: Decision
    after: Decision
    score: int
    threshold: int
    claims: list[ChangedClaim]


@dataclass(frozen=True)
class Replay:
    replayed: int
    changes: list[Change]
    skipped: list[str]
    """Decisions for a surface that the policy does not have."""


def replay(ledger: Ledger, policy: Policy, task: str | None = None) -> Replay:
    judging = _Judging(ledger, policy)
    replayed, changes, skipped = 0, [], []
    for logged, number, stored_policy, findings in _history(ledger, task):
        if logged.result.surface not in policy.surfaces:
            skipped.append(logged.result.id)
            continue
        replayed += 1
        change = judging.again(logged, number, stored_policy, findings)
        changes += [change] * (change.after is not change.before)
    return Replay(replayed, changes[::-1], skipped[::-1])


def _history(ledger: Ledger, label: str | None) -> Iterator[tuple[LoggedDecision, int, str, str]]:
    """Newest first, a page at a time."""
    of_task, arguments = ("1 = 1", ()) if label is None else ("label = ?", (label,))
    below = 2**31 - 1
    while page := ledger.decisions_where(f"decisions.id < ? AND {of_task}", (below, *arguments), _PAGE):
        for logged in page:
            below = int(logged.result.id[2:])
            with ledger.reading() as db:
                [(task, policy, findings)] = db.rows("SELECT task, policy, findings FROM decisions WHERE id = ?", below)
            yield logged, task, policy, findings


class _Judging:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self.policy = policy
        self.parsed = cache(Policy.model_validate_json)
        self.is_guarded = cache(ledger.is_guarded)
        self.outline = lru_cache(maxsize=_PAGE)(partial(outline, ledger))
        self.watched = lru_cache(maxsize=_PAGE)(partial(watched, ledger))

    def again(self, logged: LoggedDecision, task: int, stored_policy: str, stored_findings: str) -> Change:
        result, old = logged.result, self.parsed(stored_policy)
        # The task may have come under a guard only later, which the policy that was stored shows.
        new = self.policy.guarded() if self.is_guarded(task) and old == old.guarded() else self.policy
        level = new.level(result.surface)
        was, now = (_LAXEST_FIRST.index(p.level(result.surface).recommendations) for p in (old, new))
        kept, changed = [], []
        for claim, finding in zip(result.claims, _FINDINGS.validate_json(stored_findings), strict=True):
            counted = (piece for piece in claim.evidence if piece.provenance in finding.classes)
            classes = (self._class(piece, finding, task, logged.made_at, old, new) for piece in counted)
            finding = replace(finding, classes=tuple(dict.fromkeys(classes)))
            if finding.outcome is Outcome.TOO_WEAK and meets_bar(finding, level):
                # The gate stopped at the class, so nobody has read whether the source says so.
                finding = replace(finding, outcome=Outcome.FAILED)
            if finding.kind is Kind.RECOMMENDATION and now < was and finding.outcome is not Outcome.UNKNOWN_TAG:
                if level.recommendations == "free":
                    changed.append(ChangedClaim(claim.text, claim.verdict, None))
                    continue
                finding = replace(finding, outcome=Outcome.FAILED) if claim.blocking else finding
            if finding.kind is Kind.RECOMMENDATION and now > was and not claim.blocking:
                finding = replace(finding, outcome=Outcome.FAILED)
            kept.append((ChangedClaim(claim.text, claim.verdict, None), finding))
        for span in result.not_claims if now > was else ():
            may_be_a_step = span.reason == _MAY_BE_A_STEP and level.recommendations == "supported"
            if may_be_a_step or span.reason in _UNCHECKED_STEPS:
                step = logged.text[span.start : span.end]
                kept.append((ChangedClaim(step, None, None), Finding(step, Kind.RECOMMENDATION, Outcome.FAILED)))
        ruling = judge([finding for _, finding in kept], result.surface, new)
        verdicts = zip(kept, ruling.judgements, strict=True)
        changed += [replace(claim, after=j.verdict) for (claim, _), j in verdicts if j.verdict is not claim.before]
        circumstances = (result.id, logged.made_at, logged.task, result.surface)
        return Change(*circumstances, result.decision, ruling.decision, ruling.score, ruling.threshold, changed)

    def _class(self, piece: Quote, finding: Finding, task: int, at: datetime, old: Policy, new: Policy) -> Provenance:
        """The stored class stands unless the two policies differ on this source."""
        if not (source := self.outline(piece.key)):
            return piece.provenance
        edits = self.watched(task)
        edited_at = edits.get(piece.key)
        seen = replace(
            source.observation(task),
            in_task=source.task == task or bool(piece.via) or piece.provenance is not Provenance.MEMORY,
            watched=piece.key in edits,
            edited_at=edited_at if edited_at and edited_at <= at else None,
        )
        before, after = (class_at(seen, policy, at, finding.about_now) for policy in (old, new))
        return piece.provenance if before is after else after
