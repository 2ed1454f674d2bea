"""Slow set-up in the background, so that the server answers while it runs."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

import anyio

from writegate_tools.review.reviewer import ReviewerError

T = TypeVar("T")


class Loading(Generic[T]):
    def __init__(self, what: str, load: Callable[[], T]) -> None:
        self._what, self._load = what, load
        self._loaded: T | None = None
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_done(self) -> bool:
        return self._loaded is not None

    def start(self) -> None:
        """After a failure this tries again, since the network or the folder may have been repaired."""
        if self._loaded is None and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._run, name=f"load {self._what}", daemon=True)
            self._thread.start()

    def _run(self) -> None:
        try:
            self._loaded = self._load()
        except Exception as error:
            self._error = error

    async def result(self) -> T:
        self.start()
        while self._loaded is None and self._thread and self._thread.is_alive():
            await anyio.sleep(0.02)
        if self._loaded is None:
            raise ReviewerError(f"{self._what} could not be loaded: {self._error}")
        return self._loaded
