"""A bucket for each caller, which holds one minute's requests and refills evenly."""

import time


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._size, self._per_second = per_minute, per_minute / 60
        self._buckets: dict[str, tuple[float, float]] = {}

    def take(self, caller: str) -> float:
        """Zero if the request may go on; else the seconds until one may."""
        now = time.monotonic()
        left, then = self._buckets.get(caller, (self._size, now))
        left = min(self._size, left + (now - then) * self._per_second)
        if left < 1:
            return (1 - left) / self._per_second
        self._buckets[caller] = (left - 1, now)
        return 0
