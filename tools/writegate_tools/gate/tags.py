"""A tag that names no source, and a claim that has no source to rest on."""

from writegate_policies import Outcome
from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report, shortened


def check(inquiry: Inquiry) -> Report | None:
    if unknown := [key for key in inquiry.claim.tags if key not in inquiry.standing.sources]:
        keys = ", ".join(source.key for source in inquiry.task_sources[-12:]) or "none yet"
        fix = f"use a key that `register_source` returned (this task has: {keys}), or remove the tag"
        return Report(
            Outcome.UNKNOWN_TAG, f"the tag names `{shortened(unknown[0], 40)}`, which is not a source", fix=fix
        )
    if not inquiry.cited:
        return Report(Outcome.UNSUPPORTED, "no source is registered for this task")
    return None
