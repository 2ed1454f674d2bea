"""Secrets that are known by their form, with Kingfisher's rules."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from writegate_tools.secrets.values import Span, is_id, is_wordlike

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_KEY_LIKE = re.compile(r"[\w+/=-]{20,}")
# Many rules want a space or a quote after a key, where prose and escaped JSON have these.
_AROUND_A_KEY = re.compile(r"\\[nrt]|\.(?![\w-])")
_BLANKED = str.maketrans(dict.fromkeys("\0()[]<>,*|&", " "))
# Found by their setting in any text, and without the user's name.
_FOUND_ELSEWHERE = ("generic-credential-uri", "curl-auth-user")
_loading = threading.Lock()


def by_form(text: str) -> Iterator[Span]:
    # The rules take half a second to load, which a command that sees nothing like a key need not spend.
    if all(is_wordlike(run[0]) or is_id(run[0]) for run in _KEY_LIKE.finditer(text)):
        return
    with _loading:
        scanner = _scanner()
    for finding in scanner.scan(_AROUND_A_KEY.sub(lambda gap: " " * len(gap[0]), text).translate(_BLANKED)):
        # A vendor's name near a commit hash or a request's id does not make that a key.
        if finding.visible and not is_id(finding.secret) and not finding.rule_id.endswith(_FOUND_ELSEWHERE):
            place = finding.location
            yield place["start_offset"], place["end_offset"]


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()
