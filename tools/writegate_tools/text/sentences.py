"""Sentence boundaries in technical text, where a sentence may well start with a lower-case name."""

import re
from collections.abc import Iterator

from writegate_tools.text.words import table

_ABBREVIATIONS = table("""
    e.g i.e vs approx cf incl mr mrs ms dr st jr inc ltd co corp fig u.s u.k a.m p.m
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_END = re.compile(r"(?<![.!?])[.!?]+[\"'”’)*_]*(?=\s)|[。！？]+[”」）]*")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans without surrounding space. Together they hold every other character of the text."""
    start = 0
    for end in (*(match.end() for match in _END.finditer(text) if _ends_sentence(text, match)), len(text)):
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    if mark[0] != ".":
        # As in `go test ./...`.
        return mark[0] != "..." or not text.endswith("/", 0, mark.start())
    word = re.split(r"[\s(]", text[max(mark.start() - 12, 0) : mark.start()])[-1]
    following = text[mark.end() : mark.end() + 3].lstrip()[:1]
    if word.isdigit() and mark.start() == len(word):
        return False
    if word == "ms" or word.lower() in ("a.m", "p.m"):
        return word == "ms" or following.isupper()
    return word.lower() not in _ABBREVIATIONS and not (word.lower() == "no" and following.isdigit())
