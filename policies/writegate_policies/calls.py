"""Which tool calls are writes, and which files hold prose. The first entry that fits decides."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from fnmatch import translate
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from writegate_policies.table import SourceClass, Table
from writegate_policies.vocabulary import Provenance

Treat = Literal["read", "write", "edit", "skip"]
FileKind = Literal["code", "settings", "docs", "other"]
Response = Literal["refuse", "ask"]


def like(text: str, patterns: Iterable[str]) -> bool:
    return bool(_any_of(tuple(patterns)).match(text.casefold()))


@lru_cache(maxsize=1024)
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Every call is held against hundreds of patterns, which is slow one by one."""
    return re.compile("|".join(translate(pattern.casefold()) for pattern in patterns) or "(?!)")


class ToolRule(Table):
    """How calls to some tools are treated. An argument is named by its dotted path, without list positions."""

    names: Annotated[tuple[str, ...], Field(min_length=1)]
    treat: Treat
    server: str = "*"
    when: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    provenance: SourceClass = Provenance.LIVE
    surface: str = "ticket"
    prose: tuple[str, ...] = ()
    not_prose: tuple[str, ...] = ()
    prose_files: tuple[str, ...] = ()
    replaces: StrictBool = False
    command: str = ""
    path: tuple[str, ...] = ()
    old: tuple[str, ...] = ()
    new: tuple[str, ...] = ()
    patch: str = ""

    def is_for(self, name: str, server: str) -> bool:
        return like(name, self.names) and like(server, [self.server])

    def fits(self, name: str, server: str, arguments: Mapping[str, object]) -> bool:
        conditions = (like(given, values) for key, values in self.when.items() for given in _values(arguments, key))
        return self.is_for(name, server) and all(conditions)

    @model_validator(mode="after")
    def _prose_is_not_listed_in_vain(self) -> Self:
        if self.treat != "write" and (self.prose or self.prose_files):
            raise ValueError(f'prose is checked only where `treat` is "write", and here it is "{self.treat}"')
        if self.treat == "edit" and not (self.path or self.patch):
            raise ValueError('`treat = "edit"` needs `path` or `patch`, to tell which file is edited')
        return self


def _values(arguments: Mapping[str, object], key: str) -> list[str]:
    """Some servers read an argument's name without regard to case and some do not, so every spelling must fit."""
    values = [arguments.get(key), *(value for name, value in arguments.items() if like(str(name), [key]))]
    return ["" if value is None else str(value) for value in values]


class Files(Table):
    """A pattern without a slash fits a file's name. One with a slash fits the end of its path, from any folder on."""

    code: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    docs: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    never_captured: tuple[str, ...] = ()
    memory: tuple[str, ...] = ()
    """Where hosts keep a model's words: its notes, its plans, a sub-agent's report."""
    on_edit: dict[str, str] = Field(default_factory=dict)
    on_commit: dict[str, str] = Field(default_factory=dict)

    def kind(self, path: str) -> FileKind:
        kinds: tuple[FileKind, ...] = ("code", "settings", "docs")
        return next((kind for kind in kinds if _ends_like(path, getattr(self, kind))), "other")

    def is_memory(self, path: str) -> bool:
        return _ends_like(path, self.memory)

    def is_never_captured(self, path: str) -> bool:
        return _ends_like(path, self.never_captured)

    def surface(self, path: str, committed: bool) -> str | None:
        """Where a change to this file counts as going, if it is checked at this moment."""
        if self.kind(path) in ("code", "settings") or _ends_like(path, self.unchecked):
            return None
        # A user's patterns are merged in after the pack's.
        tables = (self.on_edit, self.on_commit) if committed else (self.on_edit,)
        return next((table[p] for table in tables for p in reversed(table) if _ends_like(path, [p])), None)


def _ends_like(path: str, patterns: Iterable[str]) -> bool:
    whole = posixpath.normpath("/" + path.replace("\\", "/").lstrip("/"))
    name = posixpath.basename(whole)
    return any(like(whole, [p if p.startswith("/") else f"*/{p}"]) if "/" in p else like(name, [p]) for p in patterns)


class Guarding(Table):
    on_unverified: Literal[Response, "warn"] = "refuse"
    on_block: Response = "refuse"
    test_commands: tuple[str, ...] = Field(default=(), exclude=True)
    keep_days: StrictInt = Field(default=30, ge=0, le=36_500, exclude=True)
    """For how long captured text is kept if no decision rests on it. With 0, until it is pruned."""
