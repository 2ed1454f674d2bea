"""Evidence that has a claim's words, and still does not show it. These hold for a pass by code and by the model."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.english.claims.steps import is_step
from writegate_tools.english.claims.verbs import is_clause, opening_words
from writegate_tools.english.matching import Match, match_claim
from writegate_tools.english.matching.hits import asked_of, hit_at
from writegate_tools.english.matching.shortlist import spelling_of
from writegate_tools.evidence import Evidence, Record
from writegate_tools.evidence.history import newer_record
from writegate_tools.review.local.checks.newer_reading import MOST_LATER_READINGS, later_readings
from writegate_tools.review.local.no_outcome import shows_no_outcome
from writegate_tools.text.moments import Moment
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import phrases
from writegate_tools.work.deeds import Role
from writegate_tools.work.later_steps import changed_nothing

_WITHDRAWS = phrases("""
    correction, that was wrong, that is wrong, that's wrong, this is wrong, this was wrong, i was wrong, we were wrong,
    my mistake, disregard, ignore that, ignore the above, ignore my, scratch that, strike that, retract, retracted,
    retraction, take that back, not true, no longer true, was incorrect, is incorrect, in error, false alarm, misspoke,
    spoke too soon, turned out, turns out, never mind
""")
_OF_THE_REQUEST = re.compile(r"(?i)\b(?:ask|request|want|said|says|told|task|goal|plan|need|you\b)")
_OF_A_PREVIEW = re.compile(r"(?i)\b(?:dry|plan|preview|diff|would|will|wants?|propos|to be|pending)")
_AMENDS = re.compile(r"(?i)\b(?:actually\b|update:|edit:)(?=.{0,120}(?:\b(?:not|no|never|still|failed)\b|n['’]t))")
_TROUBLE = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )\b(?:failed|error|denied|forbidden|refused|timed out|dry.run)\b(?!\W{1,4}(?:0|false|null))"
)
_CONDITION = re.compile(r"(?:^|[;&] ?)(?:test|\[\[?) (?P<negated>! )?[^;&|]*$")
_HOW_FAR_A_CORRECTION_REACHES = 1000
_ENVIRONMENTS = {
    name: re.compile(rf"(?i)(?<![a-z])(?:{spellings})(?![a-z])")
    for name, spellings in {
        "production": r"(?<!pre-)(?<!non-)(?:production|prod|prd)",
        "staging": r"staging|stg|pre-?prod",
        "development": r"(?<!/)(?<!run )dev(?!/)",
        "qa": r"qa|uat",
        "sandbox": r"sandbox",
    }.items()
}


def misreading(context: ClaimContext, evidence: tuple[Evidence, ...]) -> Report | None:
    checks = (_overtaken, _withdrawn, _of_another_environment, _saved_earlier, _date_in_doubt, _went_wrong)
    found = (check(context, piece) for piece in evidence for check in (*checks, _condition_was_false, shows_no_outcome))
    return (
        next(filter(None, found), None)
        or _only_asked_for(context, evidence)
        or _only_edited(context, evidence)
        or _acted_on_since(context, evidence)
        or _much_read_since(context, evidence)
    )


def without_instructions(context: ClaimContext, match: Match) -> Match:
    """The model takes "roll it out" for "it was rolled out", so a report of work is read against the work alone."""
    work, claim = context.submission.work, context.claim
    if claim.form is not Form.ASSERTION or _OF_THE_REQUEST.search(claim.statement):
        return match
    asking = {source for source in match.sources if work.entry(source).role in (Role.REQUEST, Role.PLAN)}
    instructs = any(hit.source in asking and _is_an_instruction(str(hit.record)) for hit in match.covering)
    if not instructs or not any(map(work.holds, match.sources)):
        return match
    return match_claim(match.terms, [source for source in match.sources if source not in asking])


def _is_an_instruction(text: str) -> bool:
    return is_step(text) or not is_clause(opening_words(text))


def _overtaken(context: ClaimContext, piece: Evidence) -> Report | None:
    """In a stream, a history or a log, only the newest record of a thing is its state."""
    source, terms = context.source_of(piece), context.terms
    if not context.is_about_now([piece]):
        return None
    document, names = source.document, [n.value.text for n in terms.subject if isinstance(n.value, Name)]

    def met(record: Record) -> set[object]:
        return set(hit_at(terms, source, document.records.index(record), frozenset()).met)

    for record in context.records_of(piece)[:5]:
        sought = names or [term.text for term in terms.subject if term in met(record)]
        newer = newer_record(document, record, sought if record.is_text else ())
        if not newer or (met(record) - met(newer)) & {term for term in terms.subject if term.value}:
            continue
        if not met(record) or not met(record) <= met(newer):
            reason = f"{source.key} has a later record of the same thing: `{shortened(str(newer))}`"
            evidence = (source.evidence(newer.start, newer.end), piece)
            return Report(Outcome.UNSURE, reason, evidence, "report the latest record, or say when the earlier held")
    return None


def _withdrawn(context: ClaimContext, piece: Evidence) -> Report | None:
    source = context.source_of(piece)
    following = source.content[piece.start : piece.end + _HOW_FAR_A_CORRECTION_REACHES] if piece.end else ""
    marks = (*_WITHDRAWS.finditer(following), *_AMENDS.finditer(following))
    found = next((mark for mark in marks if _follows_the_claim(context, mark)), None)
    is_struck_out = "~~" in piece.quote
    if not (found or is_struck_out) or _WITHDRAWS.search(context.claim.statement):
        return None
    start = found.start() if found else 0
    reason = f"{source.key} may take that back: `{shortened(following[start:].partition(chr(10))[0])}`"
    return Report(Outcome.UNSURE, reason, (piece,), "report what the source says in the end")


def _follows_the_claim(context: ClaimContext, found: re.Match[str]) -> bool:
    """Whether the claim's words stand before the correction, and are not the correction itself."""
    spellings = [spelling_of(term) for term in context.terms.all]
    sides = found.string[: found.start()], found.string[found.end() :].partition("\n")[0]
    before, after = (sum(spelling in side.casefold() for spelling in spellings) for side in sides)
    return before >= after and 2 * before >= len(spellings)


def _of_another_environment(context: ClaimContext, piece: Evidence) -> Report | None:
    claim, source = context.claim, context.source_of(piece)
    around = (claim.statement, claim.context, *reversed(claim.headings))
    meant = next(filter(None, map(_environments_in, around)), None)
    if not meant or not source.is_reading:
        return None
    read = _environments_in(" ".join(source.targets)) or _environments_in(source.command)
    # In a draft these words seldom name an environment, but as a namespace or a profile they do.
    read = read or {
        target for target in source.targets if target in ("test", "testing", "demo", "local", "development")
    }
    if not read or meant & (read | _environments_in(piece.quote)):
        return None
    reason = f"{source.key} is a reading of {min(read)}, and the draft speaks of {min(meant)}"
    return Report(Outcome.UNSURE, reason, (piece,), f"read it from {min(meant)}, or say that it is {min(read)}")


def _environments_in(text: str) -> set[str]:
    return {name for name, spellings in _ENVIRONMENTS.items() if spellings.search(text)}


def _saved_earlier(context: ClaimContext, piece: Evidence) -> Report | None:
    source = context.source_of(piece)
    if not source.saved_on or not context.is_about_now([piece]) or str(source.saved_on) in context.claim.statement:
        return None
    reason = f"{source.key} is a file from {source.saved_on}, which does not show how things are now"
    return Report(Outcome.UNSURE, reason, (piece,), "read it from the system, or give the file's date")


def _date_in_doubt(context: ClaimContext, piece: Evidence) -> Report | None:
    dates = [term for term in context.terms.values if isinstance(term.value, Moment) and term.text not in piece.quote]
    for field in (field for record in (context.records_of(piece) if dates else ()) for field in record.fields):
        if any(len(set(moment.days)) > 1 for moment in field.moments) and any(term.met_by(field) for term in dates):
            reason = f"in {piece.key}, `{shortened(field.value)}` can be read with the day or the month first"
            return Report(Outcome.UNSURE, reason, (piece,), "write the date as the source has it")
    return None


def _went_wrong(context: ClaimContext, piece: Evidence) -> Report | None:
    """A command that is followed by another may have failed whatever the exit status."""
    entry = context.submission.work.entry(context.source_of(piece))
    if changed_nothing(entry) and not entry.call.failed and not _OF_A_PREVIEW.search(context.submission.draft.text):
        reason = f"`{shortened(entry.source.origin, 80)}` ({piece.key}) shows what would happen, and changes nothing"
        return Report(Outcome.UNSURE, reason, (piece,), "say that it was a dry run, or run it for real")
    if (
        context.claim.kind is not Kind.ACTION
        or entry.role is not Role.ACTION
        or _TROUBLE.search(context.claim.statement)
    ):
        return None
    if not (trouble := _TROUBLE.search(piece.quote)):
        return None
    reason = f"{piece.key} has `{shortened(piece.quote[max(trouble.start() - 60, 0) :])}`, so it may not have worked"
    return Report(Outcome.UNSURE, reason, (piece,), "check that it worked, or say that it was tried")


def _condition_was_false(context: ClaimContext, piece: Evidence) -> Report | None:
    """`test -f cert.pem` has the words of "cert.pem exists" whichever its answer was."""
    source = context.source_of(piece)
    condition = _CONDITION.search(source.origin)
    if not (condition and source.document.exit_status) or (context.terms.negated and not condition["negated"]):
        return None
    reason = f"{source.key} asked `{shortened(source.origin, 80)}`, and the answer was no"
    return Report(Outcome.UNSURE, reason, (piece,), "report that answer, or show it with a command that prints it")


def _only_asked_for(context: ClaimContext, evidence: tuple[Evidence, ...]) -> Report | None:
    """A commit or a pull request describes the change, in whatever words it was asked for.

    Where there is work on record, the request may merely have matched best, so this is no proof of a false report.
    """
    claim, work = context.claim, context.submission.work
    roles = {work.entry(context.source_of(piece)).role for piece in evidence}
    if claim.kind is Kind.ACTION and roles == {Role.MODEL_WORDS} and any(map(work.holds, context.current)):
        reason = f"{evidence[0].key} is a model's words, which do not show that it was done"
        return Report(Outcome.UNSURE, reason, evidence, "show the change with `git diff`")
    if claim.form is not Form.ASSERTION or not roles or roles - {Role.REQUEST, Role.PLAN}:
        return None
    describes_a_change = claim.present and context.submission.surface in ("commit", "pull_request")
    if not describes_a_change and not (claim.kind is Kind.ACTION and any(map(work.holds, context.scope))):
        return None
    reason = f"{evidence[0].key} shows what was asked or planned, not that it was done"
    return Report(Outcome.UNSURE, reason, evidence, "show the change with `git diff`, or say that it was asked for")


def _only_edited(context: ClaimContext, evidence: tuple[Evidence, ...]) -> Report | None:
    """An edit to the settings of staging does not show what staging has."""
    claim, work = context.claim, context.submission.work
    if context.submission.surface in ("commit", "pull_request") or not _environments_in(claim.statement):
        return None
    roles = {work.entry(context.source_of(piece)).role for piece in evidence}
    if not claim.present or not roles or roles - {Role.EDIT, Role.DIFF}:
        return None
    reason = f"{evidence[0].key} is a change to a file, which does not show that it is in effect"
    return Report(Outcome.UNSURE, reason, evidence, "read it from the system, or say what the file has")


def _acted_on_since(context: ClaimContext, evidence: tuple[Evidence, ...]) -> Report | None:
    """A process that was listed and then killed is not still running."""
    names = [term for term in context.terms.subject if term.value and not term.is_small]
    if not evidence or not names or context.claim.kind is not Kind.STATE:
        return None
    work = context.submission.work
    newest = max(map(context.source_of, evidence), key=lambda source: work.entry(source).position)
    for entry in work.after(newest):
        command = entry.source.command
        is_named = any(spelling_of(name) in command.casefold() and asked_of(entry.source, [name]) for name in names)
        if is_named and entry.role is Role.ACTION and not entry.call.came_to_nothing:
            reason = f"`{shortened(command, 80)}` ran after {newest.key} was read, and may have changed it"
            return Report(Outcome.UNSURE, reason, evidence, "read it again")
    return None


def _much_read_since(context: ClaimContext, evidence: tuple[Evidence, ...]) -> Report | None:
    """Only so many later readings are compared with it, and one of the rest might overrule it."""
    if not evidence or not context.is_about_now(evidence):
        return None
    if len(later := later_readings(context, context.source_of(evidence[0]))) <= MOST_LATER_READINGS:
        return None
    reason = f"{len(later)} readings after {evidence[0].key} speak of the same thing, which is too many to compare"
    return Report(Outcome.UNSURE, reason, evidence, "read it again")
