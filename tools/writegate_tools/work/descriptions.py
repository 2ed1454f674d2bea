"""What a language model is told about how a source came about. Nothing here varies from run to run."""

from writegate_tools.evidence import Source
from writegate_tools.work.deeds import Role, edited_files, listed
from writegate_tools.work.endings import Result
from writegate_tools.work.log import Entry, WorkLog
from writegate_tools.work.runs import Run

_ROLES = {
    Role.REQUEST: "the user's words: what was asked and what the user states, never that the agent did it",
    Role.PLAN: "a plan or a to-do list, which never shows that the work was done",
    Role.ISSUE: "an issue: what it asks for is not shown to be done",
    Role.MODEL_WORDS: "a model's words, which show that they were written and not that they are true",
    Role.HISTORY: "commits: a message is only what its author wrote at the time",
    Role.SAVED_RESULTS: "a saved file of results: it shows a run made now only if a command here wrote it",
}


def describe(record: WorkLog, source: Source) -> dict[str, str]:
    entry = record.entry(source)
    # A run's totals are those of the whole run, however little of its output was kept.
    is_whole = any(run.summary and run.summary.unit == "tests" for run in entry.runs)
    facts = {"is": _what_it_is(record, entry), "partial": "" if is_whole else source.document.partial_because}
    return {name: fact for name, fact in facts.items() if fact}


def _what_it_is(record: WorkLog, entry: Entry) -> str:
    call = entry.call
    if call.was_refused or (entry.role is Role.EDIT and call.failed):
        return "a call that was not carried out"
    if entry.runs:
        return ". ".join(_run(record, run) for run in entry.runs)
    if entry.role is Role.ACTION and call.came_to_nothing and not call.failed:
        return "a dry run, which changes nothing"
    if entry.role is Role.EDIT and all(record.files.kind(path) == "docs" for path in edited_files(call)):
        return "an edit of a document, whose text is the agent's own words"
    return _ROLES.get(entry.role, "")


def _run(record: WorkLog, run: Run) -> str:
    facts = [f"a run of {run.check}"]
    if run.result is not Result.UNKNOWN:
        facts[0] += f" that {run.result}" + f" ({run.summary})" * bool(run.summary and run.summary.unit != "packages")
    elif run.status_is_hidden:
        facts.append("its exit status is hidden, so only its output tells how it ended")
    if run.selection:
        facts.append(f"it selected `{' '.join(run.selection)}`")
    if run.on_stashed_tree:
        facts.append("it ran with the changes stashed")
    if changed := record.changes_since(run).files:
        facts.append(f"{listed(changed)} changed after it")
    return "; ".join(facts)
