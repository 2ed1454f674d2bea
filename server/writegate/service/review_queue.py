"""Drafts wait for a reviewer here, where they hold no thread and no process, so that other calls are still answered."""

import anyio

from writegate_tools.finding import Findings
from writegate_tools.review import Reviewer
from writegate_tools.runtime import Runtime
from writegate_tools.submission import Submission

# One draft keeps the local model's cores busy; a second place lets short drafts pass a long one.
_LOCAL_PLACES, _OTHER_PLACES = 2, 16


class QueuedReviewer:
    def __init__(self, reviewer: Reviewer, places: int) -> None:
        self.name, self.repair = reviewer.name, reviewer.repair
        self._reviewer, self._places = reviewer, anyio.Semaphore(places)

    @property
    def waiting(self) -> int:
        return self._places.statistics().tasks_waiting

    @property
    def is_loaded(self) -> bool:
        return self._reviewer.is_loaded

    def start(self) -> None:
        self._reviewer.start()

    async def ready(self) -> None:
        await self._reviewer.ready()

    async def review(self, submission: Submission, found: Findings) -> None:
        async with self._places:
            await self._reviewer.review(submission, found)


def queue_reviews(runtime: Runtime) -> list[QueuedReviewer]:
    queued = {
        name: QueuedReviewer(reviewer, _LOCAL_PLACES if name == "local" else _OTHER_PLACES)
        for name, reviewer in runtime.reviewers.items()
    }
    runtime.reviewers.update(queued)
    return list(queued.values())
