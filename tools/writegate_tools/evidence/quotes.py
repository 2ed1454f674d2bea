"""Finding quoted words. Spacing, case, escapes, colour codes and line numbers may differ; the words may not."""

import json
import re
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from writegate_tools.errors import ProofError
from writegate_tools.evidence.readers.text import cleaned
from writegate_tools.evidence.source import Evidence, Source
from writegate_tools.evidence.view import View
from writegate_tools.text.shortening import shortened

_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_QUOTE_MARKS = {"'": "['‘’]", "’": "['’]", '"': '["“”]', "“": '["“]', "”": '["”]'}
# Letters and digits of the scripts that put spaces between words.
_LETTER = r"[0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]"
# "4 restarts" is not in "14 restarts" or "-4 restarts", nor "healthy" in "unhealthy", nor "can" in "can't".
_OPENING = re.compile(
    rf"(?!{_LETTER})|(?<!{_LETTER})(?<!\d[.,])(?<!{_LETTER}_)(?<!\bnon-)(?!(?<=[ \t=:(][-−.])\d)", re.IGNORECASE
)
_CLOSING = re.compile(rf"(?<!{_LETTER})|(?!_?{_LETTER}|(?<=\d)[.,]\d|['’]t\b)", re.IGNORECASE)
# What a viewer, `grep -n` or a diff puts before a line.
_MARGIN = r"(?:[ \t]*\d+[→\t|]|(?:[\w./-]+\.\w+[:-])?\d+[:-](?!\d)|[ \t]*\+(?!\d)|[ \t]*-(?![\d-]))"
_ESCAPE = r"""\\+(?:(?:u001b|x1b|033)\[[\d;]*m|u[0-9a-fA-F]{4}|[rt"'/])"""
_WRAPPING = re.compile(rf"(?:\A|\n|\\+n){_MARGIN}|\\+n|{_ESCAPE}|\\\\+")

_plain: WeakKeyDictionary[Source, View] = WeakKeyDictionary()


def plain_text(source: Source) -> View:
    """The source without colour codes, which needs none of its records."""
    if source not in _plain:
        _plain[source] = cleaned(source.content)
    return _plain[source]


def find_words(words: str, source: Source) -> Evidence | None:
    view = plain_text(source)
    found = find_in_text(words, view.text)
    return source.evidence(*view.original(*found)) if found else None


def find_in_text(words: str, text: str) -> tuple[int, int] | None:
    words = cleaned(words).text.strip()
    if not words:
        return None
    if found := _whole_words(text, _copies(words, text)) or _similar(words, text):
        return found
    unwrapped = View.rewriting(text, _WRAPPING, _unwrapped)
    found = _similar(words, unwrapped.text) or _similar(
        _WRAPPING.sub(lambda m: _unwrapped(m[0]), words), unwrapped.text
    )
    return unwrapped.original(*found) if found else None


def _copies(words: str, text: str) -> Iterator[tuple[int, int]]:
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        yield start, start + len(words)


def _similar(words: str, text: str) -> tuple[int, int] | None:
    tokens = re.findall(r"\w+|\S", words.replace("`", ""))
    parts = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        gap = "" if not before else r"[\s`]++" if before[-1].isalnum() and token[0].isalnum() else r"[\s`]*+"
        parts.append(gap + _QUOTE_MARKS.get(token, re.escape(token)))
    return _whole_words(text, (found.span() for found in re.finditer("".join(parts), text, re.I))) if tokens else None


def _whole_words(text: str, spans: Iterator[tuple[int, int]]) -> tuple[int, int] | None:
    return next((span for span in spans if _OPENING.match(text, span[0]) and _CLOSING.match(text, span[1])), None)


def _unwrapped(wrapping: str) -> str:
    bare = wrapping.lstrip("\\")
    if bare in ("", '"', "'", "/"):
        return bare or "\\"
    if re.fullmatch(r"u[0-9a-fA-F]{4}", bare):
        return str(json.loads(f'"\\{bare}"'))
    return "" if re.fullmatch(r"\w+\[[\d;]*m", bare) else "\n"


def locate_quote(quote: str, sources: Sequence[Source]) -> list[tuple[Source, Evidence]]:
    """The whole quote in one place, or else each of its lines, and each part between ellipses, somewhere."""
    newest_first = sorted(sources, key=lambda source: (source.provenance.strength, source.observed_at), reverse=True)

    def first(words: str) -> tuple[Source, Evidence] | None:
        return next(((source, found) for source in newest_first if (found := find_words(words, source))), None)

    if whole := first(quote):
        return [whole]
    located = []
    for line in quote.splitlines():
        for part in [line] if first(line) else _ELLIPSIS.split(line):
            if any(character.isalnum() for character in part):
                if not (found := first(part)):
                    where = ", ".join(source.key for source in sources[:8]) or "any source"
                    raise ProofError(f"the quote `{shortened(part)}` is not in {where}")
                located.append(found)
    if not located:
        raise ProofError("the quote has no words")
    return located
