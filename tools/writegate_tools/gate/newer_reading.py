"""Two sources disagree about the same field of the same thing. The stronger or newer decides; equals decide nothing."""

from collections.abc import Iterator

from writegate_policies import Kind, Outcome
from writegate_tools.evidence import Field, Source
from writegate_tools.gate.wording import is_plain
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.words import stems
from writegate_tools.matching import Hit, Match, match_claim
from writegate_tools.report import Report, shortened

_SAME_TIME_SECONDS = 2


def check(inquiry: Inquiry) -> Report | None:
    claim, needs = inquiry.claim, inquiry.needs
    if (
        not claim.present
        or claim.kind not in (Kind.STATE, Kind.FACT, Kind.COUNT)
        or needs.negated
        or not is_plain(needs)
    ):
        return None
    readings = [source for source in dict.fromkeys([*inquiry.cited, *inquiry.task_sources]) if source.is_reading]
    if len(readings) < 2:
        return None
    match = match_claim(needs, readings)
    agreeing = [hit for hit in match.ranked[:8] if hit.source in inquiry.cited and _says_it_all(hit, match)]
    if not agreeing:
        return None
    best = max(agreeing, key=lambda hit: (_strength(inquiry, hit.source), hit.source.observed_at))
    for rival, said, now in _disagreements(best, match, inquiry):
        if any(_says_it_all(hit, match) for hit in match.ranked if hit.source is rival.source):
            continue
        order = precedence(inquiry, rival.source, best.source)
        shown = f"{best.source.key} has `{shortened(str(said), 70)}`, but {rival.source.key} has `{shortened(str(now), 70)}`"
        if order > 0:
            fix = f"write what {rival.source.key} shows, or say when the earlier value held"
            return Report(
                Outcome.CONTRADICTED,
                f"a newer or stronger reading differs: {shown}",
                (rival.evidence, best.evidence),
                fix,
            )
        if order == 0:
            fix = "read it again and register the new output, or report both readings"
            return Report(Outcome.UNSURE, f"two equal sources disagree: {shown}", (best.evidence, rival.evidence), fix)
    return None


def _strength(inquiry: Inquiry, source: Source) -> int:
    return inquiry.standing.class_of(source, about_now=True).strength


def precedence(inquiry: Inquiry, source: Source, other: Source) -> float:
    """Above zero if `source` overrules `other`, below if it is overruled."""
    if inquiry.superseded.get(other) is source:
        return 1
    later = (source.observed_at - other.observed_at).total_seconds()
    return _strength(inquiry, source) - _strength(inquiry, other) or (later if abs(later) > _SAME_TIME_SECONDS else 0)


def _says_it_all(hit: Hit, match: Match) -> bool:
    missing = [need for need in match.needs.all if not hit.covers(need)]
    return bool(hit.met) and len(missing) <= 1 and not any(need.value for need in missing)


def _disagreements(best: Hit, match: Match, inquiry: Inquiry) -> Iterator[tuple[Hit, Field, Field]]:
    stated = {
        field for need, (_, field) in best.met.items() if field in best.record.fields and need.met_by(field, True)
    }
    identity = {field.value for field in best.record.identity if field in stated}
    for rival in (hit for hit in match.ranked if hit.source is not best.source):
        repeat = inquiry.superseded.get(best.source) is rival.source
        alone = len(best.source.document.records) == len(rival.source.document.records) == 1
        same_thing = identity & {field.value for field in rival.record.identity} or (repeat and alone)
        if (
            not same_thing
            or best.asked - rival.asked - rival.met.keys()
            or not (repeat or _same_target(best.source, rival.source))
        ):
            continue
        theirs = {field.name.casefold(): field for field in rival.record.fields}
        for field in stated.difference(best.record.identity if identity else ()):
            other = theirs.get(field.name.casefold())
            lost = [need for need, (_, cell) in best.met.items() if cell is field and need not in rival.met]
            if other and lost and (field.name or alone):
                yield rival, field, other


def _same_target(one: Source, other: Source) -> bool:
    """Commands that differ in one word, such as `-n prod` and `-n staging`, read different things."""
    first, second = stems(one.origin[:500]), stems(other.origin[:500])
    return not (len(first - second) == len(second - first) == 1 and len(first) > 1)
