"""Finding quoted words in a source. Spacing, case and colour codes may differ; the words may not."""

import json
import re
from collections.abc import Sequence

from writegate_tools.evidence import Evidence, Source
from writegate_tools.proofs.errors import ProofError
from writegate_tools.report import shortened

_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_GAP = r"(?:\s|\\[nrt])"
_QUOTE_MARKS = {"'": "['‘’]", "’": "['’]", '"': r'\\?["“”]', "“": '["“]', "”": '["”]'}


def find_words(words: str, source: Source) -> Evidence | None:
    view = source.document.view
    for spelling in dict.fromkeys((words, json.dumps(words)[1:-1])):
        tokens = re.findall(r"\w+|\S", spelling.replace("`", ""))
        if not tokens:
            return None
        pattern = re.escape(tokens[0]) if tokens[0] not in _QUOTE_MARKS else _QUOTE_MARKS[tokens[0]]
        for before, token in zip(tokens, tokens[1:], strict=False):
            apart = before[-1].isalnum() and token[0].isalnum()
            pattern += f"(?:{_GAP}|`){'++' if apart else '*+'}{_QUOTE_MARKS.get(token, re.escape(token))}"
        # "4 restarts" is not in "14 restarts", and "healthy" is not in "unhealthy".
        opening = (
            r"(?:(?<![a-z0-9])|(?<=\\[nrt]))(?<!\d[.,])" if tokens[0][0].isascii() and tokens[0][0].isalnum() else ""
        )
        closing = r"(?![a-z0-9]|(?<=\d)[.,]\d)" if tokens[-1][-1].isascii() and tokens[-1][-1].isalnum() else ""
        if found := re.search(opening + pattern + closing, view.text, re.IGNORECASE):
            return source.evidence(*view.original(*found.span()))
    return None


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
