"""Streams, histories and logs, in which only the newest record of a thing is its state."""

import re
from collections.abc import Sequence

from writegate_tools.evidence.document import Document
from writegate_tools.evidence.origins import is_stream
from writegate_tools.evidence.records import Field, Record
from writegate_tools.text.values import Name

_COUNTER = re.compile(r"(?i)revision|rev|seq|sequence|attempt")
_NAMES_A_THING = re.compile(r"(?i)(?:metadata\.)?name|id|key")


def newer_record(document: Document, record: Record, names: Sequence[str] = ()) -> Record | None:
    """The newest record of the same thing, if it is not this one.

    `names` are the words by which a claim names the thing. Without them a row's own subject is taken; a line of a log
    has none. A table in which rows merely share a value, such as a customer's orders without times, is no history.
    """
    table = next((table for table in document.tables if record in table.records), None)
    if table is None:
        return None
    if names:
        wanted = [Name(0, 0, name) for name in names]
        same = [row for row in table.records if all(name.occurs_in(_folded(row)) for name in wanted)]
    else:
        subject = _subject(record)
        same = [row for row in table.records if subject and _subject(row) == subject]
    if record not in same:
        return None
    places = [place for row in same if (place := _place_in_time(row)) is not None]
    if len(places) == len(same):
        newest = same[max(range(len(same)), key=lambda at: (places[at], at))]
    elif is_stream(document.origin) or _is_listed_again(record, same):
        newest = same[-1]
    else:
        return None
    return None if newest is record else newest


def _folded(record: Record) -> str:
    return " ".join(field.value for field in record.fields).casefold()


def _subject(record: Record) -> list[str]:
    def is_a_name(field: Field) -> bool:
        return bool(field.name and not (field.is_empty or field.moments or _COUNTER.fullmatch(field.name)))

    named = [field for field in record.identity if is_a_name(field)]
    first = [field for field in record.fields if is_a_name(field) and not field.quantity][:1]
    return [field.value for field in named or first]


def _place_in_time(record: Record) -> float | None:
    for field in record.cells:
        if field.moments and field.moments[0].end - field.moments[0].start >= len(field.value) - 1:
            return field.moments[0].instant
        if _COUNTER.fullmatch(field.name) and field.quantity:
            return field.quantity.number
    return None


def _is_listed_again(record: Record, same: Sequence[Record]) -> bool:
    """Two rows under one name are two readings, since a listing has each name once."""
    is_named = any(_NAMES_A_THING.fullmatch(field.name) for field in record.identity)
    return is_named and all(_subject(row) == _subject(record) for row in same)
