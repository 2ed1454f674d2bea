"""Holding the sources that a reviewer quoted to what such sources can show. Only facts that code knows count."""

from collections.abc import Sequence
from dataclasses import replace

from writegate_policies import Outcome
from writegate_tools.evidence import Source
from writegate_tools.finding import ClaimFinding
from writegate_tools.work.deeds import Role, listed
from writegate_tools.work.endings import Result
from writegate_tools.work.log import Entry, WorkLog
from writegate_tools.work.runs import Run

Objection = tuple[str, str]
"""The reason, and the one next step."""

_SHOW_NO_DEED = {
    Role.REQUEST: "what was asked",
    Role.PLAN: "a plan",
    Role.ISSUE: "an issue",
    Role.MODEL_WORDS: "a model's words",
}
_SHOW_NO_OUTCOME = {Role.PLAN: "a plan", Role.MODEL_WORDS: "a model's words", Role.EDIT: "an edit", Role.DIFF: "a diff"}


def objection(record: WorkLog, claim: ClaimFinding, quoted: Sequence[Source]) -> ClaimFinding | None:
    check = {"deed": _to_a_deed, "check": _to_an_outcome, "absence": _to_an_absence}.get(claim.about)
    if not check or not (found := check(record, [record.entry(source) for source in quoted])):
        return None
    return replace(claim, outcome=Outcome.UNSUPPORTED, reason=found[0], fix=found[1], decided_by="gate")


def outdated(record: WorkLog, run: Run) -> Objection:
    if run.on_stashed_tree:
        return f"`{run.name}` ({run.source.key}) ran with the changes stashed", f"run `{run.name}` with them in place"
    changed = listed(record.changes_since(run).files)
    return f"{changed} changed after `{run.name}` ran ({run.source.key})", f"run `{run.name}` again"


def _to_a_deed(record: WorkLog, quoted: Sequence[Entry]) -> Objection | None:
    if not all(entry.role in _SHOW_NO_DEED for entry in quoted):
        return None
    # An issue that is read back shows what the agent did to the issue itself.
    issues = [entry.position for entry in quoted if entry.role is Role.ISSUE]
    if issues and any(entry.role is Role.ACTION for entry in list(record.entries.values())[: max(issues)]):
        return None
    reason = f"{quoted[0].source.key} is {_SHOW_NO_DEED[quoted[0].role]}, which does not show that it was done"
    return reason, "show the work itself, as `git diff` does for code, or say that it is still to do"


def _to_an_outcome(record: WorkLog, quoted: Sequence[Entry]) -> Objection | None:
    observed = [entry for entry in quoted if entry.role not in _SHOW_NO_OUTCOME]
    if not observed:
        reason = f"{quoted[0].source.key} is {_SHOW_NO_OUTCOME[quoted[0].role]}, and only a run shows an outcome"
        return reason, "run the check, or say that it was not run"
    runs = [run for entry in observed for run in entry.runs]
    # An old failure, or a run with the changes stashed, is quoted to tell what was so before.
    tells_of_before = any(run.result in (Result.FAILED, Result.NOTHING_RAN) or run.on_stashed_tree for run in runs)
    if tells_of_before or not all(entry.runs for entry in observed):
        return None
    return None if any(_holds_today(record, run) for run in runs) else outdated(record, runs[-1])


def _holds_today(record: WorkLog, run: Run) -> bool:
    """The run stands, or one that stands has repeated it."""
    repeats = (other for other in record.runs if other.check is run.check and other.selection in ((), run.selection))
    return any(record.stands(other) for other in (run, *repeats))


def _to_an_absence(_record: WorkLog, quoted: Sequence[Entry]) -> Objection | None:
    """A run's totals are those of the whole run, however little of its output was kept."""
    if not all(entry.source.document.partial_because and not entry.runs for entry in quoted):
        return None
    source = quoted[0].source
    reason = f"{source.key} is only a part (`{source.document.partial_because}`), so it cannot show none"
    return reason, 'read the whole of it, or limit the claim to what you saw ("in the last 200 lines")'
