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


def is_folder(path: Path) -> bool:
    """A transcript does not say, so a name without an extension counts as one: that errs towards stale readings."""
    files = replayed_files()
    return path.is_dir() if files is None else path not in files and not path.suffix


@contextmanager
def replaying(files: Mapping[Path, str]) -> Iterator[None]:
    token = _FILES.set(files)
    try:
        yield
    finally:
        _FILES.reset(token)
