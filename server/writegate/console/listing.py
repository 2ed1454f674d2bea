"""Finding decisions: the filters, and one line for each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from writegate.console.search import Search
from writegate_policies import Decision
from writegate_tools.draft.tags import find_tags, without_tags
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.held import APPROVED_AS, HELD, SENT_AS, STOPPED
from writegate_tools.ledger.session import Session
from writegate_tools.text.shortening import shortened

PAGE, MOST_LINES = 50, 1_000
SEARCH_CHARACTERS = 200
_SEARCHED_AT_ONCE = 500
_Number = Annotated[int, Field(ge=0, lt=2**62)]
_Followed = Literal["held", "overridden", "observed", "warned", "confirmed", "marked"]


def _among(select: str) -> str:
    return f"decisions.id IN ({select})"


# What can follow a decision, each as a condition on its row.
_FOLLOWED = {
    "held": HELD,
    "sent_later": f"{STOPPED} AND ({SENT_AS}) IS NOT NULL",
    "overridden": _among(
        "SELECT decision FROM overrides UNION SELECT decision FROM writes WHERE passage = 'overridden'"
    )
    + f" OR ({STOPPED} AND ({SENT_AS}) IS NULL AND ({APPROVED_AS}) IS NOT NULL)",
    "observed": _among("SELECT decision FROM writes WHERE passage = 'observed'"),
    "warned": _among("SELECT decision FROM writes WHERE passage = 'warned'"),
    "confirmed": _among("SELECT decision FROM claim_marks WHERE opinion = 'confirmed'"),
    "marked": _among("SELECT decision FROM marks UNION SELECT decision FROM claim_marks WHERE opinion = 'wrong'"),
    "retracted": _among("SELECT decision FROM reliances JOIN retractions USING (source)"),
}
# An id is never given out twice, so the newest and the count together tell every addition and removal.
_CHANGES = (
    *(f"max(id) FROM {table}" for table in ("decisions", "writes", "unchecked_writes", "retractions", "prunings")),
    *(f"{total} FROM {table}" for table in ("overrides", "marks", "claim_marks") for total in ("max(id)", "count(*)")),
    "count(used_at) FROM overrides",
    "count(*) FROM writes WHERE outcome = 'unknown'",
)


class Filters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field("", max_length=SEARCH_CHARACTERS)
    decision: Decision | None = None
    surface: str | None = None
    task: str | None = None
    followed: _Followed | None = None
    before: _Number = 2**62 - 1
    limit: int = Field(PAGE, ge=1, le=MOST_LINES)


class Line(BaseModel):
    number: int
    made_at: str
    task: str
    surface: str
    decision: Decision
    opening: str
    followed: list[str]


class Listing(BaseModel):
    lines: list[Line]
    more: bool


def list_decisions(ledger: Ledger, filters: Filters) -> Listing:
    found = _matching(ledger, filters)
    numbers = found[: filters.limit]
    if not numbers:
        return Listing(lines=[], more=False)
    with ledger.reading() as db:
        rows = db.rows(
            "SELECT decisions.id, made_at, label, surface, decision, substr(text, 1, 600) FROM decisions"
            f" JOIN tasks ON tasks.id = task WHERE {_among(', '.join('?' * len(numbers)))} ORDER BY decisions.id DESC",
            *numbers,
        )
        followed = _what_followed(db, numbers)
    lines = [
        Line(
            number=number,
            made_at=made_at,
            task=task,
            surface=surface,
            decision=decision,
            opening=shortened(without_tags(text, find_tags(text)).lstrip("# "), 160),
            followed=followed[number],
        )
        for number, made_at, task, surface, decision, text in rows
    ]
    return Listing(lines=lines, more=len(found) > filters.limit)


def surfaces(ledger: Ledger) -> list[str]:
    with ledger.reading() as db:
        return [surface for (surface,) in db.rows("SELECT DISTINCT surface FROM decisions ORDER BY surface")]


def revision(ledger: Ledger) -> str:
    """Changes whenever anything that the page shows has, whichever process changed it."""
    with ledger.reading() as db:
        return str(db.rows("SELECT " + ", ".join(f"(SELECT {change})" for change in _CHANGES))[0])


def _matching(ledger: Ledger, filters: Filters) -> list[int]:
    """Newest first, and more than the limit if there are."""
    search = Search(filters.q)
    conditions = [(ledger.visible[0], *ledger.visible[1]), *_conditions(filters), *search.conditions]
    where = " AND ".join(f"({condition[0]})" for condition in conditions)
    arguments = [argument for condition in conditions for argument in condition[1:]]
    at_once = _SEARCHED_AT_ONCE if search.words else filters.limit + 1
    select = f"SELECT decisions.id FROM decisions JOIN tasks ON tasks.id = task WHERE {where} AND decisions.id < ?"
    found, before = list[int](), filters.before
    while len(found) <= filters.limit:
        with ledger.reading() as db:
            numbers = [
                n for (n,) in db.rows(f"{select} ORDER BY decisions.id DESC LIMIT ?", *arguments, before, at_once)
            ]
            found += search.among(db, numbers)
        if len(numbers) < at_once:
            break
        before = numbers[-1]
    return found


def _what_followed(db: Session, numbers: list[int]) -> dict[int, list[str]]:
    followed, listed = defaultdict(list), _among(", ".join("?" * len(numbers)))
    for word, condition in _FOLLOWED.items():
        for (number,) in db.rows(f"SELECT id FROM decisions WHERE {listed} AND ({condition})", *numbers):
            followed[number].append(word)
    return followed


def _conditions(filters: Filters) -> Iterator[tuple[str, *tuple[object, ...]]]:
    if filters.decision:
        yield "decision = ?", filters.decision.value
    if filters.surface:
        yield "surface = ?", filters.surface
    if filters.task is not None:
        yield "label = ?", filters.task
    if filters.followed:
        yield (_FOLLOWED[filters.followed],)
