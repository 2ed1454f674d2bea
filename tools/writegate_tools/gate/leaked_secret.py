"""A draft that repeats a secret which the task has read."""

from collections.abc import Iterator

from writegate_policies import Outcome
from writegate_tools.finding import ClaimFinding
from writegate_tools.submission import Submission

_REASON = "it holds a secret that this task has read, shown here as `{}`"
_FIX = "take the value out, and give the secret's name or where it is kept instead"


def check(submission: Submission) -> Iterator[ClaimFinding]:
    draft, masks, done = submission.draft, submission.masks, 0
    for start, end in masks.already_read(draft.text) if masks.found else ():
        if start >= done:
            spans = [(start, end), *((part.start, part.end) for part in draft.parts_in(start, end))]
            first, done = min(span[0] for span in spans), max(span[1] for span in spans)
            reason = _REASON.format(masks(draft.text[start:end]))
            yield ClaimFinding(first, done, Outcome.UNSUPPORTED, reason, fix=_FIX, decided_by="gate")
