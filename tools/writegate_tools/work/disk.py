"""A stand-in for this machine's files, for a conversation that took place at another time or on another machine.

Whatever would read a file that the agent names, or ask git, looks here first.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_FILES: ContextVar[Mapping[Path, str] | None] = ContextVar("replayed files", default=None)


def replayed_files() -> Mapping[Path, str] | None:
    """None, unless a conversation is being replayed. A file that is not among them may have had any text."""
    return _FILES.get()


@contextmanager
def replaying(files: Mapping[Path, str]) -> Iterator[None]:
    token = _FILES.set(files)
    try:
        yield
    finally:
        _FILES.reset(token)
