"""Secrets in a table, under a heading that is a secret's name."""

import re
from collections.abc import Iterator

from writegate_tools.secrets.names import Marks, marks
from writegate_tools.secrets.values import Span, is_random, reads_as_words

_HEADING = re.compile(r"(?m)^[\w \t|,\"-]{5,1000}+\r?$")


def by_column(text: str) -> Iterator[Span]:
    done = 0
    for heading in _HEADING.finditer(text):
        if heading.start() < done or not (delimiter := next((sign for sign in "|\t," if sign in heading[0]), "")):
            continue
        kinds = [marks(name.strip(' "\r')) if len(name.split()) <= 3 else "" for name in heading[0].split(delimiter)]
        if not {"password", "key"} & set(kinds):
            continue
        done = heading.end() + 1
        while done < len(text):
            row = text[done : end if (end := text.find("\n", done)) >= 0 else len(text)]
            if len(cells := row.split(delimiter)) != len(kinds) and row.strip("-+| "):
                break
            yield from _in_row(cells, kinds, done)
            done += len(row) + 1


def _in_row(cells: list[str], kinds: list[Marks], start: int) -> Iterator[Span]:
    for cell, kind in zip(cells, kinds, strict=False):
        value = cell.strip(' "\r')
        is_password = kind == "password" and len(value) >= 6 and not reads_as_words(value)
        if " " not in value and (is_password or (kind in ("password", "key") and is_random(value))):
            yield start + cell.index(value), start + cell.index(value) + len(value)
        start += len(cell) + 1
