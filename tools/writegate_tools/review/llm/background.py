"""Work that goes on after its caller's deadline, so that the caller's next try can pick it up."""

import asyncio
import atexit
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, Generic, TypeVar

import anyio

from writegate_tools import limits
from writegate_tools.review.reviewer import ReviewerError

T = TypeVar("T")
_FINISHED_JOBS_KEPT = 100
_SECONDS_TO_STOP = 2
_lock = threading.Lock()


class Jobs(Generic[T]):
    def __init__(self) -> None:
        self._jobs: dict[str, Future[T]] = {}

    async def result(self, name: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Joins the job of this name, or starts it. One that failed while nobody waited is started again."""
        with _lock:
            job = self._jobs.get(name)
            if job is None or (job.done() and job.exception()):
                job = self._jobs[name] = asyncio.run_coroutine_threadsafe(_within_the_limit(work), _loop())
            for old in [key for key, other in self._jobs.items() if other.done()][:-_FINISHED_JOBS_KEPT]:
                del self._jobs[old]
        pause = 0.001
        while not job.done():
            await anyio.sleep(pause)
            pause = min(pause * 1.3, 0.05)
        with _lock:
            if self._jobs.get(name) is job:
                del self._jobs[name]
        return job.result()


async def _within_the_limit(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    with anyio.move_on_after(limits.REVIEW_SECONDS):
        return await work()
    raise ReviewerError(f"the reviewer gave no answer within the limit of {limits.REVIEW_SECONDS:g} s")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process, since a caller's own loop may end with its call, and an HTTP client is tied to its loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="reviews", daemon=True).start()
    atexit.register(_stop, loop)
    return loop


def _stop(loop: asyncio.AbstractEventLoop) -> None:
    """A reviewer's program must not outlive the process that would have read its answer."""

    async def cancel_all() -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    with suppress(TimeoutError):
        asyncio.run_coroutine_threadsafe(cancel_all(), loop).result(_SECONDS_TO_STOP)
