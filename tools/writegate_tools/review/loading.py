"""Slow set-up in the background, so that the server answers while it runs."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

import anyio

from writegate_tools.review.reviewer import ReviewerError

T = TypeVar("T")
_SECONDS_BEFORE_TRYING_AGAIN = 10


class Loading(Generic[T]):
    def __init__(self, what: str, load: Callable[[], T]) -> None:
        self._what, self._load = what, load
        self._loaded: T | None = None
        self._error: Exception | None = None
        self._next_try = 0.0
        self._thread: threading.Thread | None = None

    @property
    def is_done(self) -> bool:
        return self._loaded is not None

    def start(self) -> None:
        """After a failure this tries again, since the network or the folder may have been repaired.

        Not at once, as a second try could run out of time, which would hide the cause.
        """
        is_loading = self._thread and self._thread.is_alive()
        if self._loaded is None and not is_loading and time.monotonic() >= self._next_try:
            self._thread = threading.Thread(target=self._run, name=f"load {self._what}", daemon=True)
            self._thread.start()

    def _run(self) -> None:
        try:
            self._loaded = self._load()
        except Exception as error:
            self._error, self._next_try = error, time.monotonic() + _SECONDS_BEFORE_TRYING_AGAIN

    async def result(self) -> T:
        self.start()
        while self._loaded is None and self._thread and self._thread.is_alive():
            await anyio.sleep(0.02)
        if self._loaded is None:
            raise ReviewerError(f"{self._what} could not be loaded: {self._error}")
        return self._loaded
