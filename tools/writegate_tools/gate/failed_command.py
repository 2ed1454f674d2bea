"""A command that failed or was a dry run is reported as done, or what was asked is given as the answer."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims.reading import mask
from writegate_tools.english.claims.verbs import is_past
from writegate_tools.english.matching import Need
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.report import Report
from writegate_tools.evidence import Source
from writegate_tools.evidence.attempts import SHORT_OUTPUT, came_to_nothing, failed, only_looks
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import any_of, phrases, stem, stems

# The claim owns up to the failure, or reports a look, which is done whatever its exit status.
_ADMITS = phrases("""
    tried, attempted, attempt, failed, fails, failure, refused, denied, rejected, blocked, error, exited, ran, run,
    checked, tested, searched, grepped, looked, compared, diffed, scanned, audited, linted, validated, queried, pinged,
    curled, called, requested, planned, previewed, but, dry, dry-run, would, if
""")
_DOER = any_of("i, we, i've, we've, it's, was, were, been, has, have, is, are")
_REPORTS = re.compile(rf"(?i)(?:^|{_DOER} )(?:(?:also|then|just|now|already|both|all|\w+ly) )*(?=([a-z]+)\b)")
_OPTION = re.compile(r"(?<!\S)--\S+")


def check(inquiry: ClaimContext) -> Report | None:
    needs = inquiry.needs
    if needs.negated or _ADMITS.search(needs.wording) or inquiry.claim.kind is Kind.RECOMMENDATION:
        return None
    return _not_done(inquiry) or _only_asked(inquiry)


def _not_done(inquiry: ClaimContext) -> Report | None:
    verbs = {stem(verb) for verb in _REPORTS.findall(mask(inquiry.claim.statement)) if is_past(verb.lower())}
    attempts = _attempts(inquiry, verbs) or _attempts_in_other_words(inquiry)
    if not attempts or not all(map(came_to_nothing, attempts)):
        return None
    last = max(reversed(attempts), key=lambda source: source.observed_at)
    if any(_may_show_it_done(inquiry, source, verbs, last) for source in inquiry.scope if source not in attempts):
        return None
    command, evidence = shortened(last.origin, 80), (last.evidence(0, min(len(last.content), 400)),)
    if failed(last):
        fix = "say that it was tried and failed, or run it again and register the result"
        return Report(Outcome.CONTRADICTED, f"`{command}` failed: `{shortened(last.content)}`", evidence, fix)
    fix = "say that it was a dry run, or run it for real and register the result"
    return Report(Outcome.UNSUPPORTED, f"`{command}` was a dry run, which changes nothing", evidence, fix)


def _attempts(inquiry: ClaimContext, verbs: set[str]) -> list[Source]:
    """The commands that do what the claim reports, and of those the ones that have most of its words."""
    needs = inquiry.needs
    names = [need for need in needs.values if isinstance(need.value, Name)]
    fits = {
        source: len(asked_of(source, needs.all))
        for source in inquiry.scope
        if source.is_reading
        and verbs & stems(_OPTION.sub("", source.origin[:2000]))
        and all(_is_aimed_at(source, name) for name in names)
    }
    return [source for source, fit in fits.items() if fit == max(fits.values())]


def _is_aimed_at(source: Source, name: Need) -> bool:
    """A name deep in a long output may be a part of the work that succeeded."""
    return bool(asked_of(source, [name])) or (len(source.content) < SHORT_OUTPUT and name.written_in(source))


def _attempts_in_other_words(inquiry: ClaimContext) -> list[Source]:
    """In "I raised the limit to 6gb" the verb is not the command's, but no other source has the value."""
    needs = inquiry.needs
    values = [need for need in needs.values if not need.is_small]
    if inquiry.claim.kind is not Kind.ACTION or not values:
        return []
    aimed = [
        source
        for source in inquiry.scope
        if source.is_reading and len(asked := asked_of(source, needs.all)) > len(values) and asked.issuperset(values)
    ]
    elsewhere = any(hit.source not in aimed and hit.met.keys() >= set(values) for hit in inquiry.match.ranked)
    return [] if elsewhere else [source for source in aimed if not only_looks(source)]


def _may_show_it_done(inquiry: ClaimContext, source: Source, verbs: set[str], attempt: Source) -> bool:
    """Another source says that it happened, or a later command may have done it another way."""
    hits = [hit for hit in inquiry.match.needed if hit.source is source]
    if any(need.stem in verbs and need.met_by(field, True) for hit in hits for need, (_, field) in hit.met.items()):
        return True
    if not source.is_reading or source.observed_at < attempt.observed_at or came_to_nothing(source):
        return False
    if inquiry.claim.present or not only_looks(source):
        return bool(hits or asked_of(source, inquiry.needs.all))
    return False


def _only_asked(inquiry: ClaimContext) -> Report | None:
    needs = inquiry.needs
    if inquiry.claim.kind is not Kind.STATE or len(needs.all) < 2 or any(hit.met for hit in inquiry.match.ranked):
        return None
    for source in inquiry.scope:
        if failed(source) and asked_of(source, needs.all).issuperset(needs.all):
            reason = f"only the origin of {source.key} has these words, and it shows what was asked, not the answer"
            return Report(Outcome.UNSUPPORTED, reason, fix="run it again and register an answer, or drop the claim")
    return None
