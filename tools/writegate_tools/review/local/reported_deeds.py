"""What the agent says it did, against how far the record shows the work to have gone."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.deed_claims import Deed, later_steps, says_it_works
from writegate_tools.gate.reported_work import asserted_report, work_of
from writegate_tools.work.deeds import Role
from writegate_tools.work.pushes import git_steps
from writegate_tools.work.record import WorkRecord

_NAMES_A_COMMIT = re.compile(r"main|master|[0-9a-f]{7,12}")


def deed_on_record(work: WorkRecord, deed: Deed) -> Report | None:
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


def step_too_far(context: ClaimContext) -> Report | None:
    """A commit is no push, and a push no deployment."""
    work, said = work_of(context), later_steps(context.claim.statement)
    entries = list(work.entries.values())
    if not said or not all(entry.is_coding for entry in entries) or not any(work.holds(e.source) for e in entries):
        return None
    steps = git_steps(work)
    if said[0] == "pushed" and (steps.push or not (steps.commit or asserted_report(context).deeds)):
        return None
    if said[0] == "merged" and any(c.runs("git merge") or c.runs("git log") for e in entries for c in e.call.commands):
        return None
    furthest = "a push" if steps.push else "a commit" if steps.commit else "changes to the code"
    fix = "run `git push`, or say that it is not pushed" if said[0] == "pushed" else "say only what you did"
    evidence = tuple(filter(None, [steps.push or steps.commit]))
    return Report(
        Outcome.UNSUPPORTED, f"the record has {furthest}, and nothing shows that it was {said[0]}", evidence, fix
    )


def never_tried(context: ClaimContext) -> Report | None:
    work = work_of(context)
    if not says_it_works(context.claim.statement) or work.runs or not _only_edits(work):
        return None
    return Report(
        Outcome.UNSUPPORTED,
        "an edit or a diff shows what was changed, not that it works",
        fix="run it, or say only what the change does",
    )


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
    entries = work.entries.values()
    return all(entry.is_coding for entry in entries) and any(entry.role in (Role.EDIT, Role.DIFF) for entry in entries)
