"""Blanking out what other texts repeat of a text that is being erased."""

import re
from collections.abc import Iterable, Iterator

from writegate_tools.secrets.finding import secrets_in
from writegate_tools.secrets.values import MASK_PREFIX, Span, is_distinctive, is_wordlike

BLANK = "█"
_RUN = 4
"""So many words in a row are a quotation."""
_WORD = re.compile(r"[^\W_]+")
# A password may have any sign inside it, and stand before a full stop or after its name.
_TOKENS = (re.compile(r"""[^\s"'`(\[]\S*[^\s"'`.,;:)\]]"""), re.compile(r"""[^\s"'`=:,;@/]+(?<!\.)"""), _WORD)
_KEY = re.compile(r"[davs]_\d+")


class Blanking:
    """Blanks any run of its words, any whole line of it, and any one of its words that is no ordinary word.

    A blank is as long as what it hides, so that offsets still hold.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        self._tokens: set[str] = set()
        for text in texts:
            self._runs.update(run for run, _ in _runs(text, _RUN))
            # The release stored in clear some values that are now known for secrets, however short or ordinary.
            for piece in (*text.splitlines(), *(text[start:end] for start, end in secrets_in(text))):
                words = tuple(_WORD.findall(piece.casefold()))
                self._runs.update([words] if len(words) < _RUN and len("".join(words)) >= 6 else [])
            found = {token for pattern in _TOKENS for token in pattern.findall(text)}
            self._tokens.update(token.casefold() for token in found if _stands_out(token))

    def __call__(self, text: str) -> str:
        spans = [span for length in range(1, _RUN + 1) for run, span in _runs(text, length) if run in self._runs]
        spans += [t.span() for pattern in _TOKENS for t in pattern.finditer(text) if t[0].casefold() in self._tokens]
        characters = list(text)
        for start, end in spans:
            characters[start:end] = BLANK * (end - start)
        return "".join(characters)


def _stands_out(token: str) -> bool:
    if token.startswith(MASK_PREFIX) or _KEY.fullmatch(token):
        return False
    return (len(token) >= 6 and (token.isdigit() or not is_wordlike(token))) or (is_distinctive(token) and "-" in token)


def _runs(text: str, length: int) -> Iterator[tuple[tuple[str, ...], Span]]:
    found = list(_WORD.finditer(text))
    words = [word[0].casefold() for word in found]
    for at in range(len(words) - length + 1):
        yield tuple(words[at : at + length]), (found[at].start(), found[at + length - 1].end())
