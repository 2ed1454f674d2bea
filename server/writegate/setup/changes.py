"""Changing a user's files: all are checked before any is written, and each is backed up first."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from writegate.setup import jsonc, toml_text
from writegate_tools.errors import InvalidInput


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None
    after: str | None
    """None stands for no file."""
    summary: Sequence[str]
    """Shown in place of a diff, whose lines would hold other servers' secrets."""
    new_mode: int = 0o600
    is_own: bool = False
    """Writegate's own file is always private, and is not backed up: a retired key must not live on there."""


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    stored: str | None

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, exact_text(path))

    @property
    def is_toml(self) -> bool:
        return self.path.suffix == ".toml"

    @cached_property
    def text(self) -> str:
        stored = self.stored or ""
        if self.is_toml:
            return stored
        return stored if not jsonc.is_empty(stored) else stored + "\n" * bool(jsonc.comments(stored)) + "{}\n"

    @cached_property
    def value(self) -> dict[str, Any]:
        try:
            value = (toml_text if self.is_toml else jsonc).parse(self.text)
        except (ValueError, RecursionError) as error:
            form = "TOML" if self.is_toml else "JSON"
            raise InvalidInput(f"`{self.path}` is not valid {form}: {error}; repair it first") from error
        if not isinstance(value, dict):
            raise InvalidInput(f"`{self.path}` does not hold a JSON object; repair it first")
        return value

    def section(self, key: str) -> dict[str, Any]:
        section = self.value.get(key)
        if not isinstance(section, dict | None):
            raise InvalidInput(f"`{key}` in `{self.path}` is not a JSON object; repair it first")
        return section or {}

    def with_section(self, key: str, members: dict[str, Any], **defaults: Any) -> str:
        """An empty section is taken out."""
        if self.is_toml:
            return toml_text.with_table(self.text, key, members)
        if not members:
            return jsonc.rewritten(self.text, {name: item for name, item in self.value.items() if name != key})
        others = defaults | self.value
        # The section is made first, so that members which come as text have a place to go.
        text = jsonc.rewritten(self.text, others | {key: self.section(key)})
        return jsonc.rewritten(text, others | {key: members})


def exact_text(path: Path) -> str | None:
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise InvalidInput(f"`{path}` is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    except OSError as error:
        raise InvalidInput(f"cannot read `{path}`: {error.strerror}") from error


def backups_of(path: Path, folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(f"backups/*/{path.name}"), reverse=True)


def apply(changes: Sequence[Change], folder: Path) -> Path | None:
    """Returns the folder of backups, if any file was there to back up."""
    for change in changes:
        _require_writable(change)
    backups = folder / "backups" / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for change in changes:
            if change.before is not None and not change.is_own:
                _write(backups / change.path.name, change.before, 0o600)
        for change in changes:
            if change.after is None:
                change.path.resolve().unlink()
            else:
                _write(change.path.resolve(), change.after, change.new_mode, keep_mode=not change.is_own)
    except OSError as error:
        raise InvalidInput(
            f"cannot write `{error.filename or folder}`: {error.strerror}; repair that and run the command again"
        ) from error
    return backups if backups.exists() else None


def _require_writable(change: Change) -> None:
    target = change.path.resolve()
    for path in (target, next(folder for folder in target.parents if folder.exists())):
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise InvalidInput(f"`{path}` is read-only, so nothing was changed")
    if exact_text(change.path) != change.before:
        raise InvalidInput(f"another program has just written `{change.path}`, so nothing was changed; try again")


def _write(path: Path, text: str, new_mode: int, keep_mode: bool = True) -> None:
    """Whole or not at all, since the host may read the file at any moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writegate-") as scratch:
        draft = Path(scratch, path.name)
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(path.stat().st_mode if keep_mode and path.exists() else new_mode)
        draft.replace(path)
