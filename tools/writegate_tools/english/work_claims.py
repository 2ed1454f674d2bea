"""A statement as a report of work: a check passed, a commit was pushed, something was not run.

A wording counts only if it is the whole of the statement or of a piece of it, so that anything else is the
reviewer's.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from writegate_tools.english.check_claims import (
    Checks,
    bare,
    failing_in,
    not_run_in,
    outcomes_in,
    ran_in,
    subjects_in,
    they_pass,
)
from writegate_tools.english.deed_claims import Deed, deeds_in, step_not_taken
from writegate_tools.text.words import phrases

_LONGEST_REPORT = 400
_PIECES = re.compile(r"(?:, (?:and |with )?|: | \(|\)| [—–-] )(?=(?:[^`]*`[^`]*`)*[^`]*$)")
_OWNS_UP = re.compile(r"(?i)\b(?:fail|error|broken|red\b|flak|timeout|time[sd] out)")
_NO_FAILURE = re.compile(r"(?i)\b(?:0|no|zero|none|without) (?:new |tests? )?(?:fail|error)")
_NOT_RUN_SINCE = re.compile(
    r"(?i)(?:\bnot|n['’]t)(?: yet| been)* (?:re-?run|re-?tested|(?:run|tested) .{0,30}(?:since|again))"
)
_NOT_ASSERTED = phrases("""
    if, when, once, until, unless, whether, before, previously, earlier, initially, originally, at first, should, will,
    would, must, says, said, claims, claimed, according to, on main, on master, baseline, used to, prerequisites,
    criteria, requirements, expected, todo, next steps, goal, goals, definition of done, except, apart from
""")


@dataclass(frozen=True)
class WorkReport:
    outcomes: Sequence[Checks] = ()
    ran: Sequence[Checks] = ()
    not_run: Sequence[Checks] = ()
    deeds: Sequence[Deed] = ()
    failing: Sequence[Checks] = ()
    not_taken: str = ""
    """A step, such as `push`, that it owns up to not having taken."""
    names: Sequence[str] = ()
    """The tests that it gives beside a count of failures."""
    is_complete: bool = True
    """Whether the statement says nothing else."""

    def __bool__(self) -> bool:
        return bool(self.outcomes or self.ran or self.not_run or self.deeds or self.failing or self.not_taken)


def read_report(statement: str, earlier: str = "", is_ticked: bool = False) -> WorkReport:
    """`earlier` is the start of the same sentence, which says what "it" is in "I ran pytest and it passed"."""
    if len(statement) > _LONGEST_REPORT:
        return WorkReport()
    subjects = ran_in(re.sub(r"(?:,? (?:and|but)|[;:,])\s*$", "", earlier))
    if whole := _piece(statement, subjects, is_ticked):
        return whole
    reports, pieces = [], list(filter(bare, _PIECES.split(statement)))
    for piece in pieces:
        reports.append(report := _piece(piece, subjects, is_ticked=False))
        subjects = list(report.ran) or subjects
    # In "Jest: 9 passed" the label says what was run.
    if any(report.outcomes for report in reports[1:2]) and not reports[0] and statement.startswith(f"{pieces[0]}: "):
        reports[0] = WorkReport(ran=subjects_in(bare(pieces[0])))
    fails = any(said.failed for report in reports for said in report.outcomes)
    names = [piece.strip("` ") for piece in pieces if fails and re.fullmatch(r" ?`[^`]+`", piece)]
    return WorkReport(
        [said for report in reports for said in report.outcomes],
        [said for report in reports for said in report.ran],
        [said for report in reports for said in report.not_run],
        [said for report in reports for said in report.deeds],
        [said for report in reports for said in report.failing],
        max((report.not_taken for report in reports), default=""),
        names,
        sum(map(bool, reports)) + len(names) == len(reports),
    )


def _piece(text: str, subjects: Sequence[Checks], is_ticked: bool) -> WorkReport:
    outcomes = they_pass(text, subjects) or outcomes_in(text, is_ticked)
    return WorkReport(outcomes, ran_in(text), not_run_in(text), deeds_in(text), failing_in(text), step_not_taken(text))


def is_asserted(text: str) -> bool:
    """Whether nothing around a statement makes it a condition, a goal, another's words or a tale of earlier code."""
    return not _NOT_ASSERTED.search(re.sub(r"(?:landed|merged|live|up|now) on main", "", text)) and "?" not in text


def says_not_run_since(draft: str) -> bool:
    """Whether it owns up to not having repeated a run, so that a pass in the past tense is of earlier code."""
    return bool(_NOT_RUN_SINCE.search(draft))


def owns_up(sentence: str) -> bool:
    """Whether it mentions a failure, so that "the tests pass" in it may mean the others."""
    return bool(_OWNS_UP.search(_NO_FAILURE.sub("", sentence)))


def names_tests(sentence: str) -> bool:
    """A bare "2 failed" may count anything."""
    return bool(re.search("(?i)test|spec|suite|examples", sentence))


def names_the_whole(statement: str) -> bool:
    """ "I ran the tests" may mean those that bear on the change."""
    return bool(re.search(r"(?i)\b(?:all|full|whole|entire|complete)\b", statement))
