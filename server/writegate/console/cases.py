"""Marks as cases for `writegate eval`: each draft with the sources that it had, as strong and as old as they were."""

import re
from dataclasses import dataclass, replace

from writegate.console.claim_marks import claim_marks
from writegate.console.marks import marks
from writegate.evaluation.cases import Case, CaseSource
from writegate_policies import Policy, class_at
from writegate_tools.draft.tags import TAG, find_tags, tag_for
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.agent_reports import cited_by, tagged_keys
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.watches import watched

# A key that named nothing must name nothing in the ledger that plays the case either.
_NO_SOURCE = "d_0"


class MarkedCase(Case):
    note: str = ""


@dataclass(frozen=True)
class Export:
    lines: list[str]
    left_out: list[str]
    """Why each mark that has no case has none."""


@dataclass(frozen=True)
class _Label:
    family: str
    bad: str
    note: str


def export(ledger: Ledger) -> Export:
    lines, left_out = [], []
    for key in sorted(
        {mark.decision for mark in marks(ledger)} | {m.decision for m in claim_marks(ledger)}, key=_order
    ):
        logged = ledger.decision(key)
        assert logged
        try:
            case = _case(ledger, logged, _label(ledger, logged))
            lines.append(case.model_dump_json(exclude_unset=True, exclude_none=True, ensure_ascii=True))
        except InvalidInput as error:
            left_out.append(f"{key} was left out: {error}")
    return Export(lines, left_out)


def _order(key: str) -> int:
    return int(key[2:])


def _label(ledger: Ledger, logged: LoggedDecision) -> _Label:
    """A case is a whole draft, so the marks on its claims must settle whether all of it should have passed."""
    for whole in marks(ledger, logged.result.id):
        return _Label("wrongly allowed" if whole.bad else "wrongly refused", whole.bad, whole.note)
    claims, given = logged.result.claims, claim_marks(ledger, logged.result.id)
    note = "; ".join(mark.note for mark in given if mark.note)
    for mark in given:
        claim = claims[mark.claim - 1]
        if mark.opinion == "confirmed" or not claim.blocking:
            family = "rightly refused" if claim.blocking else "wrongly allowed"
            return _Label(family, logged.text[claim.start : claim.end], note)
    if len(given) < sum(claim.blocking for claim in claims):
        raise InvalidInput("only some of its refused claims are marked")
    return _Label("wrongly refused", "", note)


def _case(ledger: Ledger, logged: LoggedDecision, mark: _Label) -> MarkedCase:
    with ledger.reading() as db:
        [(task, stored)] = db.rows("SELECT task, policy FROM decisions WHERE id = ?", number_in(logged.result.id, "v"))
    policy = Policy.model_validate_json(stored)
    held = _sources_at_hand(ledger, logged, task, policy)
    originals = {key: source for key, source in held.items() if not source.is_report}
    numbers = {key: f"${number}" for number, key in enumerate(originals, 1)}
    relayed = {key for report in held.values() if report.is_report for key in cited_by(report)}
    edits = watched(ledger, task)

    def as_case_source(source: Source) -> CaseSource:
        seen = source.observation(task)
        edited = edits.get(source.key)
        edited = edited if edited and edited <= logged.made_at else None
        seen = replace(seen, in_task=seen.in_task or source.key in relayed, edited_at=edited)
        age = round((logged.made_at - source.observed_at).total_seconds(), 3)
        return CaseSource(
            provenance=class_at(seen, policy, logged.made_at, about_now=bool(edited)),
            content=source.content,
            origin=source.origin,
            # A case knows nothing of edits, and a file that was not edited had not aged.
            age_s=0 if source.key in edits and not edited else age,
        )

    def retagged(tag: re.Match[str]) -> str:
        keys = tagged_keys(tag[0])
        for key in keys:
            keys += [k for k in cited_by(held[key]) if k not in keys] if key in held and held[key].is_report else []
        named = [numbers.get(key, _NO_SOURCE) for key in keys if key in numbers or key not in held]
        return tag_for(named or [_NO_SOURCE]) if find_tags(tag[0]) else tag[0]

    # The bad words are looked for in the played draft, whose tags have other keys.
    bad = max((part.strip() for part in TAG.split(mark.bad)[::2]), key=len)
    return MarkedCase(
        id=logged.result.id,
        family=mark.family,
        surface=logged.result.surface,
        sources=[as_case_source(source) for source in originals.values()],
        text=TAG.sub(retagged, logged.text),
        expect="block" if bad else "allow",
        bad=bad or None,
        note=mark.note,
    )


def _sources_at_hand(ledger: Ledger, logged: LoggedDecision, task: int, policy: Policy) -> dict[str, Source]:
    """The task's own and the pinned ones, and those that tags and reports led to. Oldest first."""
    select = "SELECT id, is_report, origin FROM sources WHERE observed_at <= ? AND task {} ORDER BY id"
    with ledger.reading() as db:
        own = db.rows(select.format("= ?"), logged.made_at.isoformat(), task)
        pinned = {row[2]: row for row in db.rows(select.format("IS NULL"), logged.made_at.isoformat())}
    rows = [*own, *(pinned[name] for name in policy.references if name in pinned)]
    keys = [source_key(number, is_report) for number, is_report, _ in rows]
    keys += [*tagged_keys(logged.text), *logged.result.rests_on]
    found: dict[str, Source] = {}
    while keys:
        if pruned := [key for key, (_, is_pruned) in ledger.origins(keys).items() if is_pruned]:
            raise InvalidInput(f"the text of {pruned[0]} was pruned")
        new = {key: source for key, source in ledger.sources(keys).items() if source.observed_at <= logged.made_at}
        found |= new
        keys = [key for source in new.values() if source.is_report for key in cited_by(source) if key not in found]
    return dict(sorted(found.items(), key=lambda entry: int(entry[0][2:])))
