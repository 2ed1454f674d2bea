"""Results that a task saw and the ledger does not have. They are noted beside it, since it was not writable."""

import hashlib
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from writegate_tools.ledger.location import Location, default_path


class Gaps:
    """A note is an empty file whose name gives the task and the time, so every process on this machine sees it."""

    def __init__(self, location: Location) -> None:
        beside = location if isinstance(location, Path) else default_path().with_name(_digest(str(location)))
        self._folder = Path(f"{beside}.gaps")
        # Where the disk is the fault, this process at least still knows.
        self._noted: set[str] = set()

    def note(self, owner: str, label: str, at: datetime) -> str:
        name = f"{_digest(owner, label)}_{at.timestamp():.6f}_{secrets.token_hex(4)}"
        self._noted.add(name)
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).touch(mode=0o600)
        return name

    def fill(self, note: str) -> None:
        with suppress(OSError):
            (self._folder / note).unlink()
        self._noted.discard(note)

    def latest(self, owner: str, label: str) -> datetime | None:
        task = f"{_digest(owner, label)}_"
        names = {*self._noted, *(path.name for path in self._folder.glob(f"{task}*"))}
        times = [float(name.split("_")[1]) for name in names if name.startswith(task)]
        return datetime.fromtimestamp(max(times), UTC) if times else None


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
