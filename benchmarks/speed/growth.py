"""How time and memory grow with ten times the input."""

import tracemalloc
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median

import anyio

from benchmarks.speed.checking import checked, loaded
from benchmarks.speed.measuring import Row, job_list, milliseconds
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime

_RECORDS, _SOURCES, _SENTENCES, _ROUNDS = 100, 20, 10, 5
_batches = count(1)


def _register(runtime: Runtime, records: int, task: str) -> int:
    batch = next(_batches)
    anyio.run(register_source, runtime, job_list(records, batch), "live", f"jobs list --batch {batch}", "", task)
    return batch


def _draft(batch: int, sentences: int) -> str:
    """Paraphrases, which the gate leaves to the model."""
    return " ".join(f"Job export-{batch}-{n} was scheduled onto worker-{n % 23}." for n in range(sentences))


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def more_evidence(folder: Path) -> Iterator[Row]:
    runtime = loaded(folder)

    def timed(sources: int) -> float:
        task = f"{sources} sources"
        batches = [_register(runtime, _RECORDS, task) for _ in range(sources)]
        return median(checked(runtime, _draft(batch, 3), "ticket", task) for batch in batches[:_ROUNDS])

    yield Row("ten times the evidence in a task", timed(10 * _SOURCES), timed(_SOURCES), 2)


def longer_draft(folder: Path) -> Iterator[Row]:
    runtime = loaded(folder)

    def prepared(sentences: int) -> Callable[[], float]:
        task = f"task {next(_batches)}"
        text = _draft(_register(runtime, _RECORDS, task), sentences)
        return lambda: checked(runtime, text, "ticket", task)

    sizes = (10 * _SENTENCES, _SENTENCES)
    yield Row("ten times the draft: time", *(median(prepared(size)() for _ in range(3)) for size in sizes), 12)
    yield Row("ten times the draft: memory", *(_peak_megabytes(prepared(size)) for size in sizes), 12, "MB")


def longer_source(folder: Path) -> Iterator[Row]:
    runtime = loaded(folder)
    large, usual = (lambda size=size: _register(runtime, size, "sources") for size in (100 * _RECORDS, 10 * _RECORDS))
    times = (median(milliseconds(work) for _ in range(_ROUNDS)) for work in (large, usual))
    yield Row("ten times the source: time", *times, 12)
    yield Row("ten times the source: memory", _peak_megabytes(large), _peak_megabytes(usual), 12, "MB")
