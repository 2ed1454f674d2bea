"""A diff shows what a change is, not that it works. "The tests pass" needs a run that shows it."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.report import Report
from writegate_tools.evidence import Record, Source
from writegate_tools.evidence.readers.diffs import CHANGES, FILES
from writegate_tools.text.shortening import shortened
from writegate_tools.text.words import phrases

_PASS = r"(?:all |now |still |are |is |have )*(?:pass|passes|passed|passing|green|succeed|succeeded)\b"
_TESTS_PASS = re.compile(rf"(?i)\b(?:tests?|specs?|suite) {_PASS}")
_THE_SUITE = r"(?:all (?:the )?(?:\d+ )?|the )?(?:full |whole )?(?:tests|test suite|suite|specs)"
_EVERY_TEST_PASSES = re.compile(rf"(?i){_THE_SUITE} {_PASS}(?: now| locally)?\W*$")
_ABOUT_TESTS = re.compile(r"(?i)test|spec|suite")
_SO_MANY_TESTS = re.compile(rf"(?i)(?:all )?(\d+) (?:tests?|specs?) (?:{_PASS}|(?:are )?(fail)(?:s|ed|ing)?)\W*$")
_RUN = re.compile(r"(?i)\b(?:pass(?:ed|ing)?|ok|success\w*|succeeded|green|failed|failures?)\b|[✓✔]")
_TOTAL = re.compile(r"\b(\d+) (pass|fail)(?:ed|ing|ures?)\b")
_TEST_COMMAND = re.compile(r"(?:test|jest|rspec|tox)\b")
_WORKS = phrases("works, work correctly, working correctly, verified, tested, is faster, proven")
_CHANGES_IT = phrases("adds, added, add, says, documents, comment, notes, sets, marks, changes, updates, now")
_EDIT = re.compile(r"(?i)(?:\w+__)?(?:(?:multi)?edit|write|str_replace|apply_patch)\w*\b")
_FIX = "run it and register the output, or say only what the change adds"


def check(inquiry: ClaimContext) -> Report | None:
    claim, wording = inquiry.claim, inquiry.needs.wording
    if inquiry.needs.negated or claim.kind is Kind.RECOMMENDATION:
        return None
    runs = (
        [source for source in inquiry.scope if _may_be_a_run(source)]
        if re.search("(?i)test|spec|suite", wording)
        else []
    )
    if _TESTS_PASS.search(wording) and not runs:
        return Report(Outcome.UNSUPPORTED, "no source is a run of the tests", fix=_FIX)
    if report := _latest_run_failed(inquiry, runs) or _wrong_total(inquiry, runs):
        return report
    about_behaviour = _WORKS.search(wording) or (claim.kind is Kind.STATE and not _CHANGES_IT.search(wording))
    if about_behaviour and not runs and all(map(_is_a_change, inquiry.scope)):
        reason = "a diff or an edit shows what was changed, not that it is true or works"
        return Report(Outcome.UNSUPPORTED, reason, fix=_FIX)
    return None


def _is_a_change(source: Source) -> bool:
    return bool(_EDIT.match(source.origin)) or any(record.group == CHANGES for record in source.document.records)


def _printed(source: Source) -> list[Record]:
    if _EDIT.match(source.origin):
        return []
    return [record for record in source.document.records if record.group not in (CHANGES, FILES)]


def _may_be_a_run(source: Source) -> bool:
    if source.document.exit_status is not None and not _is_a_change(source):
        return True
    return any(_RUN.search(str(record)) for record in _printed(source))


def _totals(source: Source) -> list[tuple[Record, int, str]]:
    """Each "3 passed" or "1 failed" in the output."""
    return [(record, int(n[:15]), how) for record in _printed(source) for n, how in _TOTAL.findall(str(record))]


def _contradicted(source: Source, record: Record) -> Report:
    reason = f"the latest run, {source.key}, has `{shortened(str(record))}`"
    fix = "report what that run shows, or run the tests again and register the output"
    return Report(Outcome.CONTRADICTED, reason, (source.evidence(record.start, record.end),), fix)


def _latest_run_failed(inquiry: ClaimContext, runs: list[Source]) -> Report | None:
    if not _EVERY_TEST_PASSES.match(inquiry.claim.statement):
        return None
    tests = [source for source in runs if _totals(source) or _TEST_COMMAND.search(source.origin)]
    if not tests:
        return None
    latest = max(reversed(tests), key=lambda source: source.observed_at)
    totals = _totals(latest)
    failures = [record for record, number, how in totals if how == "fail" and number]
    # A run whose tests all passed may still exit non-zero, as when coverage is short.
    if not totals and latest.document.exit_status:
        failures = _printed(latest)[-1:]
    return _contradicted(latest, failures[-1]) if failures else None


def _wrong_total(inquiry: ClaimContext, runs: list[Source]) -> Report | None:
    said = _SO_MANY_TESTS.match(inquiry.claim.statement)
    if not said or len(runs) != 1:
        return None
    meant = "fail" if said[2] else "pass"
    totals = [(record, number) for record, number, how in _totals(runs[0]) if how == meant]
    return _contradicted(runs[0], totals[0][0]) if len(totals) == 1 and str(totals[0][1]) != said[1] else None
