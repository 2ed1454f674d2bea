"""A diff shows what a change is, not that it works. "The tests pass" needs a run that shows it."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.evidence import Record, Source
from writegate_tools.evidence.readers.diffs import CHANGES, FILES
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.words import phrases
from writegate_tools.report import Report, shortened

_PASS = r"(?:all |now |still |are |is )*(?:pass|passes|passed|passing|green|succeed|succeeded)\b"
_TESTS_PASS = re.compile(rf"\b(?:tests?|specs?|suite) {_PASS}", re.IGNORECASE)
_EVERY_TEST_PASSES = re.compile(
    rf"(?:all |the |all the )?(?:full |whole )?(?:tests|test suite|suite|specs) {_PASS}\W*$", re.IGNORECASE
)
_RUN = re.compile(r"\b(?:pass(?:ed|ing)?|ok|success\w*|succeeded|green|failed|failures?)\b|[✓✔]", re.IGNORECASE)
_TOTALS = re.compile(r"\b\d+ (?:passed|passing|failed|failing|failures?)\b")
_FAILURES = re.compile(r"\b[1-9]\d* (?:failed|failing|failures?)\b")
_WORKS = phrases("works, work correctly, working correctly, verified, tested, is faster, proven")
_CHANGES_IT = phrases("adds, added, add, says, documents, comment, notes, sets, marks, changes, updates, now")
_EDIT = re.compile(r"(?i)(?:\w+__)?(?:(?:multi)?edit|write|str_replace|apply_patch)\w*\b")
_FIX = "run it and register the output, or say only what the change adds"


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    if needs.negated or inquiry.claim.kind is Kind.RECOMMENDATION:
        return None
    if _TESTS_PASS.search(needs.wording):
        return _tests(inquiry)
    about_behaviour = _WORKS.search(needs.wording) or (
        inquiry.claim.kind is Kind.STATE and not _CHANGES_IT.search(needs.wording)
    )
    if about_behaviour and all(map(_is_a_change, inquiry.scope)):
        return Report(
            Outcome.UNSUPPORTED, "a diff or an edit shows what was changed, not that it is true or works", fix=_FIX
        )
    return None


def _is_a_change(source: Source) -> bool:
    return bool(_EDIT.match(source.origin)) or any(record.group == CHANGES for record in source.document.records)


def _printed(source: Source) -> list[Record]:
    return [] if _EDIT.match(source.origin) else [r for r in source.document.records if r.group not in (CHANGES, FILES)]


def _tests(inquiry: Inquiry) -> Report | None:
    runs = [s for s in inquiry.scope if s.document.exit_status == 0 or any(_RUN.search(str(r)) for r in _printed(s))]
    if not runs:
        return Report(Outcome.UNSUPPORTED, "no source is a run of the tests", fix=_FIX)
    totals = [(source, record) for source in runs for record in _printed(source) if _TOTALS.search(str(record))]
    if totals and _EVERY_TEST_PASSES.match(inquiry.claim.statement):
        newest = max(reversed(totals), key=lambda total: total[0].observed_at)[0]
        for source, record in totals:
            if source is newest and _FAILURES.search(str(record)):
                reason = f"the latest run, {source.key}, has `{shortened(str(record))}`"
                return Report(Outcome.CONTRADICTED, reason, (source.evidence(record.start, record.end),))
    return None
