"""What the guard saw while the ledger was locked or down, kept in order until it can be stored.

Until then the task has a gap, which outdates its older readings. If the process ends first, the gap stays.
"""

import copy
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar
from weakref import WeakKeyDictionary

from writegate_tools.errors import LedgerError
from writegate_tools.ledger.gaps import Gaps
from writegate_tools.ledger.session import BUSY_SECONDS
from writegate_tools.runtime import Runtime
from writegate_tools.secrets.logs import masking_logger

Stored = TypeVar("Stored")
_MOST_WAITING = 500
_RETRY_SECONDS = 0.2
logger = masking_logger(__name__)


class Backlog:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Runtime, Callable[[Runtime], object], datetime, str]] = deque()
        self._changed = threading.Condition()

    def store(self, runtime: Runtime, task: str, work: Callable[[Runtime], Stored]) -> Stored | None:
        """None if the work has to wait, or failed. The call has been made, so nothing is raised."""
        now, ledger = runtime.clock(), runtime.ledger
        try:
            # Only the first call waits for a locked ledger.
            if self.is_empty(within=2 * _RETRY_SECONDS):
                return work(runtime)
        except LedgerError as error:
            # It names only the ledger, and masking it could keep the read waiting for the rules to load.
            logging.getLogger("writegate").warning("a result waits to be stored: %s", error)
        except Exception:
            logger.exception("a result could not be captured")
            ledger.gaps.note(ledger.owner or "", task, now)
            return None
        gap = ledger.gaps.note(ledger.owner or "", task, now)
        with self._changed:
            if len(self._waiting) < _MOST_WAITING:
                self._waiting.append((runtime, work, now, gap))
                if len(self._waiting) == 1:
                    threading.Thread(target=self._catch_up, daemon=True).start()
        return None

    def is_empty(self, within: float = 0) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, within)

    def require_empty(self) -> None:
        """What waits may be the agent's own words or a secret, which a check must know of."""
        if not self.is_empty(within=BUSY_SECONDS):
            raise LedgerError("the ledger is locked or down, and earlier results still wait to be stored")

    def _catch_up(self) -> None:
        while True:
            try:
                _store_late(*self._waiting[0])
            except LedgerError:
                time.sleep(_RETRY_SECONDS)
                continue
            except Exception:
                logger.exception("a result could not be captured")
            with self._changed:
                self._waiting.popleft()
                if not self._waiting:
                    self._changed.notify_all()
                    return


_BACKLOGS: WeakKeyDictionary[Gaps, Backlog] = WeakKeyDictionary()


def backlog_of(runtime: Runtime) -> Backlog:
    """One for each open ledger, since a gateway makes a guard for each call."""
    return _BACKLOGS.setdefault(runtime.ledger.gaps, Backlog())


def _store_late(runtime: Runtime, work: Callable[[Runtime], object], seen_at: datetime, gap: str) -> None:
    then = copy.copy(runtime)
    # A reading is no fresher for being stored late, and the disk has moved on since.
    then.clock = lambda: seen_at
    then.on_agents_machine = False
    work(then)
    runtime.ledger.gaps.fill(gap)
