"""The names under which upstreams' tools and prompts are offered."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256

LONGEST = 48
"""Hosts allow as few as 64 characters with their own prefix, of which `mcp__writegate__` is the longest."""
_UNSAFE = re.compile(r"[^A-Za-z0-9_-]")
_HASH_LENGTH = 8

Original = tuple[str, str]
"""An upstream's name, and its own name for the thing."""


def public_names(originals: Iterable[Original], reserved: Collection[str]) -> dict[Original, str]:
    """Depends on the set alone, and not on the order in the file or on which upstream answered first."""
    safe = {original: _UNSAFE.sub("_", original[1]) for original in originals}
    owners = Counter(name for name, _ in {(name, server) for (server, _), name in safe.items()})
    wanted = {
        original: f"{_UNSAFE.sub('_', original[0])}_{name}" if owners[name] > 1 or name in reserved else name
        for original, name in safe.items()
    }
    uses = Counter([*wanted.values(), *reserved])
    return {
        original: name
        if 0 < len(name) <= LONGEST and (uses[name] == 1 or name == original[1])
        else _hashed(name, original)
        for original, name in wanted.items()
    }


def _hashed(name: str, original: Original) -> str:
    digest = sha256(repr(original).encode()).hexdigest()[:_HASH_LENGTH]
    return f"{name[: LONGEST - _HASH_LENGTH - 1]}_{digest}"
