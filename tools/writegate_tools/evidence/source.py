"""A registered source, and a pointer into one."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal

from writegate_policies import Observation, Provenance
from writegate_tools.evidence import origins
from writegate_tools.evidence.document import Document, read_document
from writegate_tools.text.moments import Moment, find_moments, moment_at
from writegate_tools.text.words import phrases

_PEOPLE = phrases("user, user's, customer said, human, requester")
_REMARK = re.compile(r"\s(?:#|\((?:run|fetched|at|as of|re-?run|again|exit)\b).*$")


def command_in(origin: str) -> str:
    """What was asked, without a remark on when or how it went."""
    return " ".join(_REMARK.sub("", origin[:2000]).split())


@dataclass(frozen=True)
class Evidence:
    key: str
    quote: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Source:
    key: str
    task: int | None
    """None for a reference that the operator pinned."""
    content: str
    provenance: Provenance
    origin: str
    observed_at: datetime
    declared: bool = True

    @cached_property
    def document(self) -> Document:
        return read_document(self.content, self.origin)

    @cached_property
    def dates(self) -> list[Moment]:
        """When the reading was taken, for records that state no time of their own."""
        stated = find_moments(self.origin)
        dated = any(moment.clock is not None for moment in stated) or self.document.states_a_time
        return stated if dated or self.saved_on else [*stated, moment_at(self.observed_at)]

    @cached_property
    def saved_on(self) -> date | None:
        """The day of a file that is named for an earlier day than that of its reading. It shows that day, not now."""
        day = origins.file_date(self.origin)
        # Somewhere it is still yesterday.
        return day if day and (self.observed_at.date() - day).days > 1 else None

    @cached_property
    def targets(self) -> list[str]:
        """The namespaces, clusters, profiles and environments that the reading is of, where its origin names any."""
        return origins.targets(self.origin)

    @cached_property
    def command(self) -> str:
        return command_in(self.origin)

    @property
    def is_report(self) -> bool:
        """Whether this is a sub-agent's report, whose own text is never evidence."""
        return self.key.startswith("a_")

    @property
    def is_said(self) -> bool:
        return self.provenance is not Provenance.LIVE and len(self.origin) < 40 and bool(_PEOPLE.search(self.origin))

    @property
    def is_reading(self) -> bool:
        """Whether this is what a system showed, as against documentation or what a person said."""
        return self.provenance in (Provenance.LIVE, Provenance.RECORDED) and not self.is_said

    @property
    def acquired(self) -> Literal["declared", "captured", "pinned"]:
        return "declared" if self.declared else "pinned" if self.task is None else "captured"

    def observation(self, task: int) -> Observation:
        return Observation(self.provenance, self.origin, self.observed_at, self.declared, self.task == task)

    def evidence(self, start: int, end: int) -> Evidence:
        return Evidence(self.key, self.content[start:end], start, end)
