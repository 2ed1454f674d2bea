"""A command that failed or was a dry run is reported as done, or what was asked is given as the answer."""

import re
from collections.abc import Sequence

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.verbs import is_past
from writegate_tools.english.matching import Term
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.evidence import Source
from writegate_tools.gate.reported_work import is_plainly_asserted, work_of
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import any_of, phrases, stem, stems
from writegate_tools.work.deeds import Role
from writegate_tools.work.log import Entry
from writegate_tools.work.origins import SHORT_OUTPUT

# The claim owns up to the failure, or reports a look, which is done whatever its exit status.
_ADMITS = phrases("""
    tried, attempted, attempt, failed, fails, failure, refused, denied, rejected, blocked, error, exited, ran, run,
    checked, tested, searched, grepped, looked, compared, diffed, scanned, audited, linted, validated, queried, pinged,
    curled, called, requested, planned, previewed, but, dry, dry-run, would, if
""")
_DOER = any_of("i, we, i've, we've, it's, was, were, been, has, have, is, are")
_REPORTS = re.compile(rf"(?i)(?:^|{_DOER} )(?:(?:also|then|just|now|already|both|all|\w+ly) )*(?=([a-z]+)\b)")
_COMMAND_CHARACTERS = 300
_OPTION = re.compile(r"(?<!\S)--\S+")


def check(context: ClaimContext) -> Report | None:
    terms, work = context.terms, work_of(context)
    if terms.negated or _ADMITS.search(terms.wording) or not is_plainly_asserted(context):
        return None
    entries = [work.entry(source) for source in context.current if source.is_reading]
    if not any(entry.call.came_to_nothing for entry in entries):
        return None
    return _not_done(context, entries) or _only_asked(context, entries)


def _not_done(context: ClaimContext, entries: Sequence[Entry]) -> Report | None:
    verbs = {stem(verb) for verb in _REPORTS.findall(mask(context.claim.statement)) if is_past(verb.lower())}
    actions = [entry for entry in entries if entry.role is Role.ACTION]
    attempts = _attempts(context, actions, verbs) or _attempts_in_other_words(context, actions)
    if not attempts or not all(entry.call.came_to_nothing for entry in attempts):
        return None
    last = max(attempts, key=lambda entry: entry.position)
    if any(_may_show_it_done(context, entry, verbs, last) for entry in entries if entry not in attempts):
        return None
    source = last.source
    command, evidence = shortened(source.origin, 80), (source.evidence(0, min(len(source.content), 400)),)
    if last.call.failed:
        fix = "say that it was tried and failed, or run it again"
        return Report(Outcome.CONTRADICTED, f"`{command}` failed: `{shortened(source.content)}`", evidence, fix)
    fix = "say that it was a dry run, or run it for real"
    return Report(Outcome.UNSUPPORTED, f"`{command}` was a dry run, which changes nothing", evidence, fix)


def _attempts(context: ClaimContext, actions: Sequence[Entry], verbs: set[str]) -> list[Entry]:
    """The commands that do what the claim reports, and of those the ones that have most of its words."""
    terms = context.terms
    names = [term for term in terms.values if isinstance(term.value, Name)]
    fits = {
        entry: len(asked_of(entry.source, terms.all))
        for entry in actions
        if verbs & stems(_OPTION.sub("", entry.source.origin[:_COMMAND_CHARACTERS]))
        and all(_is_aimed_at(entry.source, name) for name in names)
    }
    return [entry for entry, fit in fits.items() if fit == max(fits.values())]


def _is_aimed_at(source: Source, name: Term) -> bool:
    """A name deep in a long output may be a part of the work that succeeded."""
    return bool(asked_of(source, [name])) or (len(source.content) < SHORT_OUTPUT and name.written_in(source))


def _attempts_in_other_words(context: ClaimContext, actions: Sequence[Entry]) -> list[Entry]:
    """In "I raised the limit to 6gb" the verb is not the command's, but no other source has the value."""
    terms = context.terms
    values = [term for term in terms.values if not term.is_small]
    if context.claim.kind is not Kind.ACTION or not values:
        return []
    aimed = [
        entry
        for entry in actions
        if len(asked := asked_of(entry.source, terms.all)) > len(values) and asked.issuperset(values)
    ]
    if not any(entry.call.came_to_nothing for entry in aimed):
        return []
    others = set(context.current) - {entry.source for entry in aimed}
    return [] if any(all(term.written_in(source) for term in values) for source in others) else aimed


def _may_show_it_done(context: ClaimContext, entry: Entry, verbs: set[str], attempt: Entry) -> bool:
    """Another source says that it happened, or a later call may have done it another way."""
    source, terms = entry.source, context.terms.all
    if entry.call.came_to_nothing:
        return False
    if any(term.stem in verbs and term.written_in(source) for term in terms):
        return True
    # Git finishes in a later command what stopped at a conflict.
    if entry.position > attempt.position and "CONFLICT" in attempt.source.content and entry.role is Role.ACTION:
        return True
    if entry.position < attempt.position or (entry.call.only_looks and not context.claim.present):
        return False
    return bool(asked_of(source, terms)) or any(term.written_in(source) for term in terms)


def _only_asked(context: ClaimContext, entries: Sequence[Entry]) -> Report | None:
    terms = context.terms.all
    if context.claim.kind is not Kind.STATE or len(terms) < 2:
        return None
    asked = [e.source for e in entries if e.call.failed and asked_of(e.source, terms).issuperset(terms)]
    if not asked or any(term.written_in(source) for source in context.current for term in terms):
        return None
    reason = f"only the origin of {asked[0].key} has these words, and it shows what was asked, not the answer"
    return Report(Outcome.UNSUPPORTED, reason, fix="run it again, or drop the claim")
