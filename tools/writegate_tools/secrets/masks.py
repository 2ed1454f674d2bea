"""Putting masks in the place of secrets."""

import hmac
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from writegate_tools.secrets.finding import secrets_in
from writegate_tools.secrets.repeats import Trace, repeats_in, traces_of
from writegate_tools.secrets.values import MASK_PREFIX, Span, is_distinctive, is_wordlike

# No vowels and no digits, so that a mask is never read as a word or a number.
_LETTERS = "BCDFGHJKLMNPQRST"
_MASK_LETTERS = 7
_PIECE = re.compile(r"[A-Za-z0-9]{6,}")


class Masks:
    """Masks the secrets of some texts: where they stand, and wherever one, or a distinctive piece of one, is repeated.

    A mask is a keyed hash. Equal secrets get equal masks, so a claim can still be compared with its source, and a
    reader without the key cannot test a guess.
    """

    def __init__(
        self,
        key: Callable[[], bytes],
        texts: Iterable[str],
        earlier: Iterable[Trace] = (),
        origins: Mapping[str, str] | None = None,
    ) -> None:
        """`origins` gives, for any of the texts, the command or the file that it came from."""
        self._key, self._earlier, texts = cache(key), set(earlier), list(texts)
        self._secrets_in = cache(lambda text: secrets_in(text, (origins or {}).get(text, "")))
        secrets = {text[start:end] for text in texts for start, end in self._secrets_in(text)}
        self.new_traces = {trace for secret in secrets for trace in traces_of(secret, self._mask)} - self._earlier
        traces = self._earlier | self.new_traces
        self._repeats_in = cache(lambda text: list(repeats_in(text, traces, self._mask)))
        secrets |= {text[start:end] for text in texts for start, end in self._repeats_in(text)}
        self.found = bool(secrets)
        pieces = (piece for secret in filter(is_distinctive, secrets) for piece in _PIECE.findall(secret))
        self._pieces = {piece.lower() for piece in pieces if not is_wordlike(piece)}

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

    def already_read(self, text: str) -> list[Span]:
        """Where the text repeats a secret of the earlier ones."""
        return sorted(set(repeats_in(text, self._earlier, self._mask)))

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

    def _is_piece(self, piece: re.Match[str]) -> bool:
        # A reason quotes a claim in lower case, or cuts it short.
        word, cut = piece[0].lower(), piece.string.startswith("…", piece.end())
        return word in self._pieces or (cut and any(known.startswith(word) for known in self._pieces))

    def _mask(self, secret: str) -> str:
        digest = hmac.digest(self._key(), secret.encode(errors="replace"), "sha256")
        return MASK_PREFIX + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_MASK_LETTERS])
