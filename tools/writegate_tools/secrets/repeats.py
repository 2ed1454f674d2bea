"""Knowing a secret again where nothing marks it as one, without having kept it."""

import base64
import binascii
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from writegate_tools.secrets.values import Span, is_distinctive, is_random

# A secret that is repeated bare stands between spaces or quotes, or after a name or in a URL.
_INSIDE = r"""[^\s"'`\\,;<>(){}\[\]|.:]"""
_CANDIDATES = (
    re.compile(rf"{_INSIDE}++(?:[.:]{_INSIDE}++)*+"),
    re.compile(r"[\w+-]{6,}"),
    re.compile(r"[A-Za-z0-9]{6,}"),
)
_LONGEST_WITH_LANDMARK = 200
# Each costs a pass over the text. Past this many, the other secrets are known again only as whole words.
_MOST_LANDMARKS = 200


class Trace(NamedTuple):
    mask: str
    length: int
    landmark: str = ""
    """For a secret that is more than one word, its first sign or space and the offset of that, such as `&2`."""


def traces_of(secret: str, mask: Callable[[str], str]) -> Iterator[Trace]:
    # An agent may repeat a key without its prefix.
    longest = max(re.findall(r"[A-Za-z0-9]{12,}", secret), key=len, default="")
    for form in filter(is_distinctive, {secret, *_decoded(secret), longest * is_random(longest)}):
        sign = re.search(r"[^\w+-]", form) if len(form) <= _LONGEST_WITH_LANDMARK else None
        yield Trace(mask(form), len(form), f"{sign[0]}{sign.start()}" if sign else "")


def _decoded(secret: str) -> list[str]:
    """Kubernetes and Docker keep a password in base64, which an agent can read."""
    with suppress(binascii.Error, ValueError):
        plain = base64.b64decode(secret, validate=True).decode("ascii").strip().rpartition(":")[2]
        return [plain] if plain.isprintable() and is_random(plain) else []
    return []


def repeats_in(text: str, traces: Collection[Trace], mask: Callable[[str], str]) -> Iterator[Span]:
    masks, lengths = {trace.mask for trace in traces}, {trace.length for trace in traces}
    for candidate in _CANDIDATES if traces else ():
        if known := {word for word in set(candidate.findall(text)) if len(word) in lengths and mask(word) in masks}:
            yield from (word.span() for word in candidate.finditer(text) if word[0] in known)
    shapes = sorted({(trace.length, trace.landmark) for trace in traces if trace.landmark})
    for length, landmark in shapes[:_MOST_LANDMARKS]:
        before, after = int(landmark[1:]), length - int(landmark[1:]) - 1
        around = rf"{re.escape(landmark[0])}(?<=(?<![^\W_]).{{{before + 1}}})(?=.{{{after}}}(?![^\W_]))"
        spans = ((found.start() - before, found.end() + after) for found in re.finditer(around, text))
        yield from (span for span in spans if mask(text[slice(*span)]) in masks)
