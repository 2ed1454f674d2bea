"""What the benchmarks share."""

import gc
import shlex
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
WRITEGATE = str(Path(sys.executable).with_name("writegate"))
BASELINES = Path(__file__).with_name("baselines.py")
INSTANT_REVIEWER = "command:" + shlex.join([sys.executable, "-S", str(BASELINES.with_name("instant_reviewer.py"))])
CPU = "ms of CPU"


@dataclass(frozen=True)
class Row:
    work: str
    measured: float
    baseline: float
    most: float | None
    """The target, as the highest ratio to the baseline."""
    unit: str = "ms"

    def __str__(self) -> str:
        ratio = self.measured / self.baseline
        figures = " | ".join(f"{figure:,.1f} {self.unit}" for figure in (self.measured, self.baseline))
        target = f"{self.most:g}, {'met' if ratio <= self.most else 'missed'}" if self.most else ""
        return f"| {self.work} | {figures} | {ratio:.2f} | {target} |"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def cpu_milliseconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def peak_megabytes(work: Callable[[], object]) -> float:
    """What Python allocates."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def baseline_command(environment: str, *arguments: str) -> list[str]:
    return [str(ROOT / ".venv-baselines" / environment / "bin" / "python"), str(BASELINES), *arguments]


def job_list(records: int, batch: int = 0) -> str:
    """A table like a scheduler's, in which each name occurs once."""
    rows = (
        f"export-{batch}-{n:<6} {('Running', 'Pending', 'Failed')[n % 3]:<9} {n % 17:<8} worker-{n % 23}"
        for n in range(records)
    )
    return "\n".join([f"{'NAME':<{14 + len(str(batch))}} STATUS    RETRIES  NODE", *rows])
