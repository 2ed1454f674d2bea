"""Examining a language model for `install` and `doctor`, which work on a scratch ledger."""

from contextlib import closing, suppress

import anyio

from writegate_tools import limits
from writegate_tools.errors import WritegateError
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.location import Location
from writegate_tools.review import ReviewerError
from writegate_tools.review.llm.examination import Examination, name_of_result
from writegate_tools.review.llm.reviewer import LlmReviewer


async def examined(reviewer: LlmReviewer, deadline: float) -> Examination:
    """Whoever has set a short deadline does not want to wait minutes for a reviewer that hangs."""
    with anyio.move_on_after(seconds := limits.REVIEW_SECONDS * deadline / limits.VERIFICATION_SECONDS):
        return await reviewer.examine()
    raise ReviewerError(f"its examination passed the time limit of {seconds:g} s; if it is only slow, raise --deadline")


def keep_result(location: Location, reviewer: str, examination: Examination) -> None:
    """So that no write waits for an examination, and no older result speaks for a model that has changed."""
    # A ledger that cannot be opened is reported where it is needed, and the first verification then examines.
    with suppress(WritegateError), closing(Ledger(location)) as ledger:
        ledger.remember(name_of_result(reviewer), examination.model_dump_json())
