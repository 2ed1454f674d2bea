"""`[REF|d_1|d_2]` tags."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

TAG = re.compile(r"\[REF\s?[|:]([^\[\]\n]{0,2000})\]", re.IGNORECASE)


@dataclass(frozen=True)
class Tag:
    start: int
    end: int
    keys: tuple[str, ...]


def tag_for(keys: Iterable[str]) -> str:
    return f"[REF|{'|'.join(keys)}]"


def find_tags(text: str) -> list[Tag]:
    return [
        Tag(*match.span(), tuple(dict.fromkeys(re.findall(r"[^|,\\\s]+", match[1]))) or ("",))
        for match in TAG.finditer(text)
        if match[0][4] == "|" or re.search(r"[da]_\d", match[1])
    ]


def without_tags(text: str, tags: Iterable[Tag]) -> str:
    pieces, position = [], 0
    for tag in tags:
        before = text[position : tag.start]
        joins_words = text[tag.end : tag.end + 1].isalnum()
        # Taking the tag out of `1[REF|d_1]0` must not make a number that nobody checked.
        pieces.append(before.rstrip(" \t") + " " * joins_words)
        position = tag.end
    return "".join(pieces) + text[position:]
