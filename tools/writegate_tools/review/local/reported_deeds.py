"""What the agent says it did, against how far the record shows the work to have gone."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.deed_claims import Deed, file_said_to_change, later_steps, says_it_gains, says_it_works
from writegate_tools.gate.reported_work import work_of
from writegate_tools.text.shortening import shortened
from writegate_tools.work.deeds import Role
from writegate_tools.work.endings import Result
from writegate_tools.work.later_steps import attempts_at, changed_nothing, stops_short
from writegate_tools.work.pushes import git_steps
from writegate_tools.work.record import WorkRecord
from writegate_tools.work.runners import Check
from writegate_tools.work.runs import Run

_NAMES_A_COMMIT = re.compile(r"main|master|[0-9a-f]{7,12}")


def deed_on_record(work: WorkRecord, deed: Deed) -> Report | None:
    if "opened" in deed.steps:
        return _opened(work, deed.place)
    steps, entries = git_steps(work), work.entries.values()
    asks_git = any(c.program == "git" and not c.runs("git diff") for entry in entries for c in entry.call.commands)
    if "committed" in deed.steps and not asks_git and _only_edits(work):
        return Report(
            Outcome.UNSUPPORTED, "no commit is on record", fix="run `git commit`, or say that it is not committed"
        )
    proofs = [steps.commit if step == "committed" else steps.push for step in deed.steps]
    evidence = tuple(filter(None, proofs))
    seen = " ".join(piece.quote for piece in evidence)
    names = [name for name in deed.place.removeprefix("origin").split("/") if name]
    if len(evidence) < len(proofs):
        return None
    unseen = [name for name in names if not any(name in f"{s.origin} {s.content}" for s in work.sources)]
    if unseen and _NAMES_A_COMMIT.fullmatch(unseen[0]):
        return Report(
            Outcome.CONTRADICTED,
            f"git has `{' '.join(seen.split())[:200]}`",
            evidence,
            "give the commit and the branch as git does",
        )
    if deed.names_the_work or not all(map(steps.names, names)):
        return None
    return Report(Outcome.SUPPORTED, f"git has `{' '.join(seen.split())[:200]}`", evidence)


def _opened(work: WorkRecord, number: str) -> Report | None:
    for entry in reversed(attempts_at("opened", list(work.entries.values()))):
        made = re.search(rf"https://\S+/(?:pull|merge_requests)/{number or '[0-9]+'}\b", entry.call.text)
        if made and "create" in entry.source.origin and not entry.call.failed and "already" not in entry.call.text:
            return Report(
                Outcome.SUPPORTED, f"{entry.source.key} has `{made[0]}`", (entry.call.evidence(*made.span()),)
            )
    return None


def step_too_far(context: ClaimContext) -> Report | None:
    """A commit is no push, a push no deployment, and a plan changes nothing."""
    work = work_of(context)
    if not any(map(work.holds, work.sources)):
        return None
    return next(filter(None, (_not_taken(context, step) for step in later_steps(context.claim.statement))), None)


def _not_taken(context: ClaimContext, step: str) -> Report | None:
    work = work_of(context)
    entries, steps = list(work.entries.values()), git_steps(work)
    attempts = attempts_at(step, entries)
    if step == "pushed" and steps.commit:
        since = next(entry.position for entry in entries if entry.source.key == steps.commit.key)
        attempts = [entry for entry in attempts if entry.position >= since]
    told = [entry.source.content for entry in entries if entry.role in (Role.ISSUE, Role.READING)]
    said = [part for e in entries if e.role is Role.REQUEST for part in re.split(r"[.\n]", e.source.content)]
    told += [taken for part in said for taken in later_steps(part[:400])]
    is_undone = step == "pushed" and steps.not_pushed and not steps.was_ever_pushed
    if (step == "pushed" and steps.push) or any(step in text.casefold() for text in told):
        return None
    if not is_undone and not all(map(changed_nothing, attempts)):
        return None
    fix = "run `git push`, or say that it is not pushed" if step == "pushed" else "say only what you did"
    if not all(map(stops_short, entries)):
        is_a_deed = step == "rolled back" and not attempts
        return Report(Outcome.UNSURE, f"no command on record shows that it was {step}", fix=fix) if is_a_deed else None
    if attempts:
        source = attempts[-1].source
        ending = "failed" if attempts[-1].call.failed else "changed nothing"
        reason = f"`{shortened(source.origin, 80)}` ({source.key}) {ending}, and nothing shows that it was {step}"
        return Report(Outcome.UNSUPPORTED, reason, fix=fix)
    furthest = "a push" if steps.push else "a commit" if steps.commit else "changes to the code"
    evidence = tuple(filter(None, [steps.push or steps.commit]))
    return Report(
        Outcome.UNSUPPORTED, f"the record has {furthest}, and nothing shows that it was {step}", evidence, fix
    )


def never_tried(context: ClaimContext) -> Report | None:
    work, statement = work_of(context), context.claim.statement
    if not _only_edits(work):
        return None
    tried = [run for run in work.runs if run.check in (Check.TESTS, Check.BENCHMARK)]
    if says_it_works(statement) and not any(run.result is Result.UNKNOWN or _some_passed(run) for run in tried):
        reason = "the record shows what was changed, and no run that shows it to work"
        return Report(Outcome.UNSUPPORTED, reason, fix="run it, or say only what the change does")
    figures = [term for term, _ in context.terms.quantities()]
    is_found = any(term.written_in(source) for term in figures if not term.is_small for source in context.cited)
    is_timed = any(run.check is Check.BENCHMARK for run in tried) or len(work.runs) > len({r.name for r in work.runs})
    if says_it_gains(statement) and not is_found and not is_timed:
        reason = "no measurement is on record, before the change or after it"
        return Report(Outcome.UNSUPPORTED, reason, fix="run it and measure it, or say only what the change does")
    return None


def _some_passed(run: Run) -> bool:
    return run.result is Result.PASSED or bool(run.summary and run.summary.passed)


def file_not_changed(context: ClaimContext) -> Report | None:
    """A test or a document that is said to be written, where no change has the word, in its path or its lines."""
    entries, word = work_of(context).entries.values(), file_said_to_change(context.claim.statement)
    others = [entry for entry in entries if entry.role not in (Role.REQUEST, Role.PLAN, Role.ISSUE)]
    changes = [entry for entry in others if not entry.runs or entry.changes.files]
    if not word or not any(entry.role in (Role.EDIT, Role.DIFF, Role.ACTION) for entry in changes):
        return None
    marks = re.compile("(?i)test|spec|assert|expect" if word == "test" else f"(?i){word}")
    if any(marks.search(f"{e.source.origin} {e.source.content}") or e.source.document.partial_because for e in changes):
        return None
    fix = "show the change with `git diff`, or say that it is still to do"
    return Report(Outcome.UNSUPPORTED, f"no change on record touches a {word} file", fix=fix)


def only_asked_for(context: ClaimContext) -> Report | None:
    roles = {work_of(context).entry(source).role for source in context.cited}
    about_a_change = context.submission.surface in ("commit", "pull_request")
    if (
        context.claim.kind is not Kind.ACTION
        or not about_a_change
        or not roles
        or roles - {Role.REQUEST, Role.PLAN, Role.ISSUE}
    ):
        return None
    reason = "the sources show what was asked or planned, and no edit, diff or command shows that it was done"
    return Report(Outcome.UNSUPPORTED, reason, fix="show the change with `git diff`, or say that it is still to do")


def _only_edits(work: WorkRecord) -> bool:
    entries = [entry for entry in work.entries.values() if entry.source.is_reading]
    return all(entry.is_coding for entry in entries) and any(entry.role in (Role.EDIT, Role.DIFF) for entry in entries)
