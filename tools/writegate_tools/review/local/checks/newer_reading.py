"""Two sources disagree about the same field of the same thing. The stronger or newer decides; equals decide nothing."""

from collections.abc import Iterator

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import RecordMatch, Terms
from writegate_tools.english.matching.match import ranked_hits
from writegate_tools.english.matching.shortlist import searchable, spelling_of
from writegate_tools.evidence import Field, Source
from writegate_tools.review.local.checks.named_record import stated_fields
from writegate_tools.review.local.checks.unmatched_words import is_plain
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import stems

MOST_LATER_READINGS = 40
_MOST_UNCITED = 8
_SAME_TIME_SECONDS = 2
_ABOUT_A_READING = (Kind.STATE, Kind.FACT, Kind.COUNT)


def check(context: ClaimContext) -> Report | None:
    claim, terms = context.claim, context.terms
    if not claim.present or claim.kind not in _ABOUT_A_READING or terms.negated or not is_plain(terms):
        return None
    return _disputed(context) or _number_gone(context)


def precedence(context: ClaimContext, source: Source, other: Source) -> float:
    """Above zero if `source` overrules `other`, below if it is overruled."""
    if context.superseded.get(other) is source:
        return 1
    if context.superseded.get(source) is other:
        return -1
    later = (source.observed_at - other.observed_at).total_seconds()
    return _strength(context, source) - _strength(context, other) or (later if abs(later) > _SAME_TIME_SECONDS else 0)


def _strength(context: ClaimContext, source: Source) -> int:
    return context.submission.classes_now[source].strength


def later_readings(context: ClaimContext, source: Source) -> list[Source]:
    """Every reading after this one, cited or not, that has the names in the claim. Oldest first."""
    terms, seen = context.terms, context.submission.work.sources
    names = [term for term in terms.values if isinstance(term.value, Name)] or terms.subject or terms.all[:1]
    spellings = [spelling_of(term) for term in [term for term in names if term in terms.subject] or names]
    later = (other for other in seen[seen.index(source) + 1 :] if other.is_reading) if source in seen else ()
    named = [other for other in later if all(any(s in text for text in searchable(other)) for s in spellings)]
    return [other for other in named if other not in context.superseded]


def _read_again(context: ClaimContext) -> list[Source]:
    """The latest few of the cited readings that those in scope have replaced."""
    newest, scope = context.superseded, set(context.scope)
    return [old for old in context.cited if newest.get(old) in scope][-_MOST_UNCITED:]


def _disputed(context: ClaimContext) -> Report | None:
    best_sources = [hit.source for hit in context.match.ranked[:1]]
    later = [other for source in best_sources for other in later_readings(context, source)[-MOST_LATER_READINGS:]]
    others = [source for source in context.submission.visible.seen[-_MOST_UNCITED:] if context.claim.tags]
    readings = [
        source
        for source in dict.fromkeys([*context.scope, *_read_again(context), *others, *later])
        if source.is_reading
    ]
    if len(readings) < 2:
        return None
    # One at a time, so that the rows of a long source cannot crowd out the one row of another.
    found = {source: ranked_hits(context.terms, [source]) for source in later if source not in context.scope}
    hits = ranked_hits(context.terms, [source for source in readings if source not in found])
    hits += [hit for ranked in found.values() for hit in ranked[:3]]
    fullest = next((hit for hit in hits if hit.source in context.cited and _says_it_all(hit, context.terms)), None)
    if not fullest:
        return None
    agreeing = [hit for hit in hits if _says_it_all(hit, context.terms) and _has_as_much(hit, fullest)]
    cited = [hit for hit in agreeing if hit.source in context.cited]
    best = max(cited, key=lambda hit: (_strength(context, hit.source), hit.source.observed_at))
    confirming = {hit.source for hit in agreeing}
    for rival in (hit for hit in hits if hit.source not in confirming and _is_same_thing(context, best, hit)):
        # A third reading may have settled it in the claim's favour.
        if any(precedence(context, source, rival.source) > 0 for source in confirming):
            continue
        for said, other in _differences(best, rival):
            return _report(best, said, rival, other, overruled=precedence(context, rival.source, best.source) > 0)
    return None


def _number_gone(context: ClaimContext) -> Report | None:
    """The claim's number is in an earlier run of a command, and the same field has another in the latest run."""
    terms = context.terms
    gone = [term for term, _ in terms.quantities() if term in context.match.unmet and not term.is_label]
    for old in _read_again(context) if gone else ():
        new = context.superseded[old]
        earlier = ranked_hits(terms, [old])[:1]
        later = [hit for hit in context.match.ranked if hit.source is new]
        if not earlier or not later or len(earlier[0].met) < 2:
            continue
        held = [field for term, (_, field) in earlier[0].met.items() if term in gone]
        for said, other in _differences(earlier[0], later[0]):
            if said in held:
                return _report(earlier[0], said, later[0], other, overruled=True)
    return None


def _report(best: RecordMatch, said: Field, rival: RecordMatch, other: Field, overruled: bool) -> Report:
    first, second = shortened(str(said), 70), shortened(str(other), 70)
    shown = f"{best.source.key} has `{first}`, but {rival.source.key} has `{second}`"
    if overruled:
        fix = f"write what {rival.source.key} shows, or say when the earlier value held"
        reason = f"a newer or stronger reading differs: {shown}"
        return Report(Outcome.CONTRADICTED, reason, (rival.evidence, best.evidence), fix)
    fix = "read it again and register the new output, or report both readings"
    return Report(Outcome.UNSURE, f"two equal sources disagree: {shown}", (best.evidence, rival.evidence), fix)


def _says_it_all(hit: RecordMatch, terms: Terms) -> bool:
    """The record has every value of the claim, and all of its words but one."""
    missing = [term for term in terms.all if not hit.covers(term)]
    return bool(hit.met) and len(missing) <= 1 and not any(term.value for term in missing)


def _has_as_much(hit: RecordMatch, other: RecordMatch) -> bool:
    """The one word that a record lacks may be the very status in dispute."""
    return all(hit.covers(term) for term, (_, field) in other.met.items() if term.met_by(field, value_only=True))


def _named_by_claim(hit: RecordMatch) -> set[Field]:
    return stated_fields(hit).intersection(hit.record.identity)


def _are_alone(*hits: RecordMatch) -> bool:
    return all(len(hit.source.document.records) == 1 for hit in hits)


def _is_same_thing(context: ClaimContext, best: RecordMatch, rival: RecordMatch) -> bool:
    if not all(map(rival.covers, best.asked)):
        return False
    names = {field.value for field in _named_by_claim(best)}
    same_name = any(field.value in names for field in rival.record.identity)
    if context.superseded.get(best.source) is rival.source:
        return same_name or _are_alone(best, rival)
    return same_name and _same_target(best.source, rival.source)


def _same_target(one: Source, other: Source) -> bool:
    """Commands that differ in one word, such as `-n prod` and `-n staging`, read different things."""
    first, second = stems(one.origin[:500]), stems(other.origin[:500])
    return not (len(first - second) == len(second - first) == 1 and len(first) > 1)


def _differences(best: RecordMatch, rival: RecordMatch) -> Iterator[tuple[Field, Field]]:
    """Each field whose value the claim gives, beside the rival's field of that name if that has another."""
    theirs = {field.name.casefold(): field for field in rival.record.fields}
    facts = stated_fields(best).difference(best.record.identity if _named_by_claim(best) else ())
    for field in (field for field in best.record.fields if field in facts):
        lost = any(cell is field and term not in rival.met for term, (_, cell) in best.met.items())
        if lost and (other := theirs.get(field.name.casefold())) and (field.name or _are_alone(best, rival)):
            yield field, other
