"""Finding decisions: the search, the filters, and one line for each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from writegate_policies import Decision
from writegate_tools.draft.tags import find_tags, without_tags
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.session import Session
from writegate_tools.text.shortening import shortened

PAGE = 50
SEARCH_CHARACTERS = 200
_Number = Annotated[int, Field(ge=0, lt=2**62)]
_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')
_APPROVED = "SELECT decision FROM overrides"
_FOLLOWED_BY = {
    "held": "SELECT writes.decision FROM writes JOIN decisions d ON d.id = writes.decision"
    f" WHERE passage = 'refused' AND d.decision <> 'allow' EXCEPT {_APPROVED}",
    "overridden": f"{_APPROVED} UNION SELECT decision FROM writes WHERE passage = 'overridden'",
    "observed": "SELECT decision FROM writes WHERE passage = 'observed'",
    "marked": "SELECT decision FROM marks",
}


class Filters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field("", max_length=SEARCH_CHARACTERS)
    decision: Decision | None = None
    surface: str | None = None
    task: str | None = None
    followed: Literal["held", "overridden", "observed", "marked"] | None = None
    before: _Number | None = None
    after: _Number = 0


class Line(BaseModel):
    number: int
    made_at: str
    task: str
    surface: str
    decision: Decision
    score: int
    opening: str
    followed: list[str]


class Listing(BaseModel):
    lines: list[Line]
    more: bool
    newest: int
    """The last decision that was looked at, matching or not. The next look can start after it."""


def list_decisions(ledger: Ledger, filters: Filters) -> Listing:
    visible, owner = ledger.visible
    conditions = list(_conditions(filters))
    with ledger.reading() as db:
        [(newest,)] = db.rows("SELECT coalesce(max(id), 0) FROM decisions")
        rows = db.rows(
            "SELECT decisions.id, made_at, label, surface, decision, score, substr(text, 1, 600)"
            f" FROM decisions JOIN tasks ON tasks.id = task WHERE {visible} AND decisions.id > ? AND decisions.id < ?"
            f"{''.join(f' AND ({sql})' for sql, *_ in conditions)} ORDER BY decisions.id DESC LIMIT {PAGE + 1}",
            *owner,
            filters.after,
            min(newest + 1, filters.before or newest + 1),
            *(argument for _, *arguments in conditions for argument in arguments),
        )
        followed = what_followed(db, [row[0] for row in rows])
    lines = [
        Line(
            number=number,
            made_at=made_at,
            task=task,
            surface=surface,
            decision=decision,
            score=score,
            opening=shortened(without_tags(text, find_tags(text)), 160),
            followed=followed[number],
        )
        for number, made_at, task, surface, decision, score, text in rows[:PAGE]
    ]
    return Listing(lines=lines, more=len(rows) > PAGE, newest=newest)


def what_followed(db: Session, numbers: list[int]) -> dict[int, list[str]]:
    """For each decision: `approved`, `marked`, and the passage of each write that it led to."""
    among = f"WHERE decision IN ({', '.join('?' * len(numbers))})"
    parts = (("'approved'", "overrides"), ("'marked'", "marks"), ("passage", "writes"))
    select = " UNION ".join(f"SELECT decision, {word} FROM {table} {among}" for word, table in parts)
    followed = defaultdict(list)
    for number, word in sorted(db.rows(select, *numbers * len(parts))) if numbers else ():
        followed[number].append(word)
    return followed


def surfaces(ledger: Ledger) -> list[str]:
    with ledger.reading() as db:
        return [surface for (surface,) in db.rows("SELECT DISTINCT surface FROM decisions ORDER BY surface")]


def _conditions(filters: Filters) -> Iterator[tuple[str, *tuple[object, ...]]]:
    if filters.decision:
        yield "decision = ?", filters.decision.value
    if filters.surface:
        yield "surface = ?", filters.surface
    if filters.task is not None:
        yield "task IN (SELECT id FROM tasks WHERE label = ?)", filters.task
    if filters.followed:
        yield (f"decisions.id IN ({_FOLLOWED_BY[filters.followed]})",)
    for phrase, word in _TERM.findall(filters.q):
        if number := number_in(word, "v"):
            yield "decisions.id = ?", number
        elif number := number_in(word, "da"):
            yield "decisions.id IN (SELECT decision FROM reliances WHERE source = ?)", number
        else:
            pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", phrase or word) + "%"
            yield "text LIKE ? ESCAPE '!' OR label LIKE ? ESCAPE '!'", pattern, pattern
