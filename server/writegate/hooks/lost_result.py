"""A result that the warm process did not take. It may have overruled an older reading, so the task has a gap."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from writegate.hooks.events import read_event
from writegate_tools.errors import WritegateError


def note_lost_result(host: str, payload: bytes, options: dict[str, str]) -> None:
    if (event := read_event(host, payload)).moment != "after" or event.is_own_tool:
        return
    from writegate.settings import from_variables
    from writegate_tools.ledger.gaps import Gaps
    from writegate_tools.ledger.location import locate

    os.environ.update(options)
    # With settings that cannot be read, no process knows which ledger is meant.
    with suppress(WritegateError):
        Gaps(locate(from_variables().db)).note("", event.task, datetime.now(UTC))
