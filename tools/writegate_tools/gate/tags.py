"""A tag that names no standing source, and a claim that has no source to rest on."""

from writegate_policies import Outcome
from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report
from writegate_tools.text.shortening import shortened


def check(inquiry: Inquiry) -> Report | None:
    reach, tags = inquiry.reach, inquiry.claim.tags
    for key in (key for key in tags if not reach.knows(key)):
        if retraction := reach.retracted.get(key):
            why = f": {shortened(retraction.reason, 200)}" if retraction.reason else ""
            fix = "read it again from a source that holds, and tag that, or drop the claim"
            return Report(Outcome.UNKNOWN_TAG, f"the tag names `{key}`, which was retracted{why}", fix=fix)
        keys = ", ".join([key for key in reach.held if reach.knows(key)][-12:]) or "none yet"
        fix = f"use a key that `register_source` returned (this task has: {keys}), or remove the tag"
        return Report(Outcome.UNKNOWN_TAG, f"the tag names `{shortened(key, 40)}`, which is not a source", fix=fix)
    if inquiry.cited:
        return None
    if reports := [key for key in tags or reach.held if key in reach.reports]:
        reason = f"the report {reports[-1]} cites no standing source, and a report's own words are not evidence"
        fix = "have the sub-agent register what it read and tag its report, or read it yourself, or drop the claim"
        return Report(Outcome.UNSUPPORTED, reason, fix=fix)
    if any(key in reach.retracted for key in reach.held):
        return Report(Outcome.UNSUPPORTED, "this task has no standing source")
    return Report(Outcome.UNSUPPORTED, "no source is registered for this task")
