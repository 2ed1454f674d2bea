"""Putting masks in the place of secrets."""

import hmac
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from writegate_tools.secrets.finding import MASK_PREFIX, Span, is_wordlike, secrets_in

# No vowels and no digits, so that a mask is never read as a word or a number.
_LETTERS = "BCDFGHJKLMNPQRST"
_MASK_LETTERS = 7
_SHORTEST_TRACED = 6
_PIECE = re.compile(r"[A-Za-z0-9]{6,}")
# A secret that is repeated bare stands between spaces or quotes, or after a name or in a URL.
_INSIDE = r"""[^\s"'`\\,;<>(){}\[\]|.:]"""
_CANDIDATES = (re.compile(rf"{_INSIDE}++(?:[.:]{_INSIDE}++)*+"), re.compile(r"[\w+-]{6,}"))

Trace = tuple[str, int]
"""A secret's mask and length, by which it is known again where nothing else marks it as one."""


class Masks:
    """Masks the secrets of some texts: where they stand, and wherever one, or a distinctive piece of one, is repeated.

    A mask is a keyed hash. Equal secrets get equal masks, so a claim can still be compared with its source, and a
    reader without the key cannot test a guess.
    """

    def __init__(self, key: Callable[[], bytes], texts: Iterable[str], earlier: Iterable[Trace] = ()) -> None:
        self._key, self._secrets_in, texts = cache(key), cache(secrets_in), list(texts)
        secrets = {text[start:end] for text in texts for start, end in self._secrets_in(text)}
        traceable = (secret for secret in secrets if len(secret) >= _SHORTEST_TRACED and not is_wordlike(secret))
        self._traces = set(earlier)
        self.new_traces = {(self._mask(secret), len(secret)) for secret in traceable} - self._traces
        self._traces |= self.new_traces
        self._lengths = {length for _, length in self._traces}
        self._repeats_in = cache(lambda text: list(self._repeats(text)))
        secrets |= {text[start:end] for text in texts for start, end in self._repeats_in(text)}
        self.found = bool(secrets)
        self._pieces = {p.lower() for secret in secrets for p in _PIECE.findall(secret) if not is_wordlike(p)}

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
        spans, width = self._spans(text), len(MASK_PREFIX) + _MASK_LETTERS
        return lambda offset: offset + sum(width - (min(end, offset) - start) for start, end in spans if start < offset)

    def _spans(self, text: str) -> list[Span]:
        if not self.found:
            return []
        pieces = [piece.span() for piece in _PIECE.finditer(text) if self._is_piece(piece)] if self._pieces else []
        merged: list[Span] = []
        for start, end in sorted([*self._secrets_in(text), *self._repeats_in(text), *pieces]):
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _repeats(self, text: str) -> Iterator[Span]:
        for candidate in _CANDIDATES if self._traces else ():
            words = (word for word in set(candidate.findall(text)) if len(word) in self._lengths)
            if known := {word for word in words if (self._mask(word), len(word)) in self._traces}:
                yield from (word.span() for word in candidate.finditer(text) if word[0] in known)

    def _is_piece(self, piece: re.Match[str]) -> bool:
        # A reason quotes a claim in lower case, or cuts it short.
        word, cut = piece[0].lower(), piece.string.startswith("…", piece.end())
        return word in self._pieces or (cut and any(known.startswith(word) for known in self._pieces))

    def _mask(self, secret: str) -> str:
        digest = hmac.digest(self._key(), secret.encode(errors="replace"), "sha256")
        return MASK_PREFIX + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_MASK_LETTERS])
