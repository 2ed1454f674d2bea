"""Finding quoted words in a source. Spacing, case and colour codes may differ; the words may not."""

import json
import re
from collections.abc import Sequence

from writegate_tools.errors import ProofError
from writegate_tools.evidence import Evidence, Source
from writegate_tools.text.shortening import shortened

_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_GAP = r"(?:[\s`]|\\[nrt])"
_QUOTE_MARKS = {"'": "['‘’]", "’": "['’]", '"': r'\\?["“”]', "“": '["“]', "”": '["”]'}
# Letters and digits of the scripts that put spaces between words.
_LETTER = r"[0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]"
# "4 restarts" is not in "14 restarts" or "-4 restarts", nor "healthy" in "unhealthy", nor "can" in "can't".
_OPENING = rf"(?:(?<!{_LETTER})|(?<=(?-i:\\[nrt])))(?<!\d[.,])(?<!{_LETTER}_)(?<!\bnon-)(?!(?<=[\s=:(][-−.])\d)"
_CLOSING = rf"(?!_?{_LETTER}|(?<=\d)[.,]\d|['’]t\b)"


def find_words(words: str, source: Source) -> Evidence | None:
    view = source.document.view
    for spelling in dict.fromkeys((words, json.dumps(words)[1:-1])):
        tokens = re.findall(r"\w+|\S", spelling.replace("`", ""))
        if tokens and (found := re.search(_pattern(tokens), view.text, re.IGNORECASE)):
            return source.evidence(*view.original(*found.span()))
    return None


def _pattern(tokens: list[str]) -> str:
    parts = [_OPENING] if re.match(_LETTER, tokens[0], re.IGNORECASE) else []
    for before, token in zip(["", *tokens], tokens, strict=False):
        # Before a backslash, `\n` is the start of a path such as C:\new, not an escaped line break.
        gap = r"[\s`]" if token == "\\" else _GAP
        if before:
            parts.append(gap + ("++" if before[-1].isalnum() and token[0].isalnum() else "*+"))
        parts.append(_QUOTE_MARKS.get(token, re.escape(token)))
    return "".join(parts) + (_CLOSING if re.match(_LETTER, tokens[-1][-1], re.IGNORECASE) else "")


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
