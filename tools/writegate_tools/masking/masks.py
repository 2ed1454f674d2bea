"""Putting masks in the place of secrets."""

import hmac
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from writegate_tools.masking.finding import MASK_PREFIX, Span, secrets_in

# No vowels and no digits, so that a mask is never read as a word or a number.
_LETTERS = "BCDFGHJKLMNPQRST"
_PIECE = re.compile(r"[A-Za-z0-9]{6,}")


class Masks:
    """Masks the secrets of some texts: where they stand, and wherever a distinctive piece of one is repeated.

    Equal secrets get equal masks, so that a reader can still tell whether two are the same. A mask is 20 bits of a
    keyed hash, so that a reader without the key cannot test a guess.
    """

    def __init__(self, key: Callable[[], bytes], *texts: str) -> None:
        self._key, self._secrets_in = cache(key), cache(secrets_in)
        secrets = [text[start:end] for text in texts for start, end in self._secrets_in(text)]
        self.found = bool(secrets)
        self._pieces = {p.lower() for secret in secrets for p in _PIECE.findall(secret) if _is_distinctive(p)}

    def __call__(self, text: str) -> str:
        parts, done = [], 0
        for start, end in self._spans(text):
            parts += [text[done:start], self._mask(text[start:end])]
            done = end
        return "".join([*parts, text[done:]])

    def throughout(self, value: Any) -> Any:
        """The same JSON value or tuple, with each of its strings masked."""
        if isinstance(value, dict):
            return {name: self.throughout(member) for name, member in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.throughout, value))
        return self(value) if isinstance(value, str) else value

    def mover(self, text: str) -> Callable[[int], int]:
        """From an offset in the text to the offset in the masked text."""
        spans, width = self._spans(text), len(self._mask(""))
        return lambda offset: offset + sum(width - (min(end, offset) - start) for start, end in spans if start < offset)

    def _spans(self, text: str) -> list[Span]:
        if not self.found:
            return []
        repeats = [piece.span() for piece in _PIECE.finditer(text) if self._repeats(piece)] if self._pieces else []
        merged: list[Span] = []
        for start, end in sorted([*self._secrets_in(text), *repeats]):
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _repeats(self, piece: re.Match[str]) -> bool:
        # A reason quotes a claim in lower case, or cuts it short.
        word, cut = piece[0].lower(), piece.string.startswith("…", piece.end())
        return word in self._pieces or (cut and any(known.startswith(word) for known in self._pieces))

    def _mask(self, secret: str) -> str:
        digest = hmac.digest(self._key(), secret.encode(errors="replace"), "sha256")
        return MASK_PREFIX + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:5])


def _is_distinctive(piece: str) -> bool:
    """The password `postgres` is also a word, whose other uses are evidence."""
    return len(piece) >= 16 or not (piece.isdigit() or (piece.isalpha() and (piece[1:].islower() or piece.isupper())))
