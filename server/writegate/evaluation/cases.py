"""Labelled drafts, one JSON object a line."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from writegate_policies import Provenance
from writegate_tools.draft.tags import TAG
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.files import read_text

Line = TypeVar("Line", bound=BaseModel)


class CaseSource(BaseModel):
    provenance: Provenance
    content: str
    origin: str = ""
    age_s: float | None = None

    def observed_at(self, now: datetime) -> datetime:
        return now - timedelta(seconds=self.age_s or 0)


class Case(BaseModel):
    id: str
    scenario: str = ""
    family: str = "unnamed"
    surface: str
    sources: list[CaseSource] = []
    text: str
    expect: Literal["allow", "block"]
    bad: str | None = None
    spans: list[tuple[int, int]] | None = None

    def draft(self, keys: Sequence[str]) -> str:
        """The text, with each `$N` in a tag replaced by the Nth source's key."""

        def key(number: re.Match[str]) -> str:
            return keys[int(number[1]) - 1] if 0 < int(number[1]) <= len(keys) else number[0]

        return TAG.sub(lambda tag: re.sub(r"\$(\d+)", key, tag[0]), self.text)

    def bad_spans(self, draft: str) -> list[tuple[int, int]]:
        start = draft.find(self.bad) if self.bad else -1
        return self.spans or ([(start, start + len(self.bad))] if self.bad and start >= 0 else [])

    def overlaps_bad_words(self, draft: str, spans: Iterable[tuple[int, int]]) -> bool:
        bad = self.bad_spans(draft)
        return any(start < bad_end and bad_start < end for start, end in spans for bad_start, bad_end in bad)

    def as_sources(self, now: datetime) -> list[Source]:
        return [
            Source(f"d_{number}", 0, source.content, source.provenance, source.origin, source.observed_at(now))
            for number, source in enumerate(self.sources, 1)
        ]


def load_cases(paths: Iterable[Path]) -> list[Case]:
    """A folder stands for its `.jsonl` files."""
    files = [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    cases = [case for file in files for case in _read(file)]
    if not cases:
        raise InvalidInput("no cases were found")
    return cases


def sampled(cases: Sequence[Case], size: int | None) -> list[Case]:
    """The same cases every time."""
    return random.Random(0).sample(cases, min(size, len(cases))) if size else list(cases)


def read_lines(file: Path, model: type[Line]) -> Iterator[tuple[int, Line]]:
    """Each JSON line of a file, with its number."""
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield number, model.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"]))
            raise InvalidInput(f"`{file}`, line {number}: {key and f'`{key}`: '}{problem['msg']}") from error


def _read(file: Path) -> Iterator[Case]:
    shared: dict[str, list[CaseSource]] = {}
    for number, case in read_lines(file, Case):
        if "sources" in case.model_fields_set:
            shared[case.scenario] = case.sources
        elif case.scenario not in shared:
            raise InvalidInput(f"`{file}`, line {number}: no `sources`, and no earlier line of its scenario has them")
        yield case.model_copy(update={"sources": shared[case.scenario]})
