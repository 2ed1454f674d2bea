"""How registering grows with ten times the source."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import anyio

from benchmarks.speed.measuring import CPU, INSTANT_REVIEWER, Row, cpu_milliseconds, job_list
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime
from writegate_tools.settings import Settings

_ROUNDS = 5


def longer_source(folder: Path) -> Iterator[Row]:
    runtime, batches = Runtime(Settings(db=folder / "ledger.db", reviewer=INSTANT_REVIEWER)), count()

    def timed(rows: int) -> float:
        table = job_list(rows, next(batches))
        return cpu_milliseconds(partial(anyio.run, register_source, runtime, table, "live", "jobs list"))

    times = (median(timed(rows) for _ in range(_ROUNDS)) for rows in (10_000, 1_000))
    yield Row("registering 10,000 rows, against 1,000", *times, 12, CPU)
