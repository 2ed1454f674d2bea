"""Examining a language model for `install` and `doctor`, which work on a scratch ledger."""

from contextlib import closing, suppress

from writegate_tools.errors import WritegateError
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.location import Location
from writegate_tools.review.llm.examination import Examination, name_of_result


def keep_result(location: Location, reviewer: str, examination: Examination) -> None:
    """So that no write waits for an examination, and no older result speaks for a model that has changed."""
    # A ledger that cannot be opened is reported where it is needed, and the first verification then examines.
    with suppress(WritegateError), closing(Ledger(location)) as ledger:
        ledger.remember(name_of_result(reviewer), examination.model_dump_json())
