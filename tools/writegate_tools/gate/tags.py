"""A tag that names no source, or one that was retracted."""

from collections.abc import Iterator

from writegate_policies import Outcome
from writegate_tools.finding import ClaimFinding
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened


def check(submission: Submission) -> Iterator[ClaimFinding]:
    draft, visible = submission.draft, submission.visible
    covering = {key for part in draft.parts for key in part.tags}
    tagged = [(part.start, part.end, part.tags) for part in draft.parts]
    tagged += [
        (tag.start, tag.end, tag.keys)
        for tag in (*draft.tags, *draft.footnotes.marks)
        if not covering.issuperset(tag.keys)
    ]
    for start, end, keys in tagged:
        key = next((key for key in keys if not visible.knows(key)), None)
        if key is None:
            continue
        if retraction := visible.retracted.get(key):
            why = f": {shortened(retraction.reason, 200)}" if retraction.reason else ""
            reason = f"the tag names `{key}`, which was retracted{why}"
            fix = "read it again from a source that holds, and tag that"
        else:
            known = ", ".join([key for key in visible.held if visible.knows(key)][-12:]) or "none yet"
            reason = f"the tag names `{shortened(key, 40)}`, which is not a source"
            fix = f"use a key that `register_source` returned (this task has: {known}), or remove the tag"
        yield ClaimFinding(start, end, Outcome.UNKNOWN_TAG, reason, fix=fix, decided_by="gate")
