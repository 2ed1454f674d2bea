"""Where the secrets are in a text. Kingfisher's rules know them by their form; the rules here, by their setting."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

Span = tuple[int, int]
MASK_PREFIX = "MASKED_"

# Not every `_pass` is a password: tests pass too.
_ACCOUNTS = ("db", "sql", "smtp", "mail", "admin", "default", "user")
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "_pwd", *(f"{of}_pass" for of in _ACCOUNTS))
_KEY_NAMES = ("secret", "token", *(f"{kind}{gap}key" for kind in ("api", "access", "secret") for gap in ("", "_", "-")))
# These tokens name a page or a request, and open nothing.
_HARMLESS_TOKEN = re.compile(r"(?:page|next|continuation|pagination|sync|idempotency|request|client)[_-]?token$")
_VALUE = r"""(?:\\?["'](?P<quoted>[^\s"'\\]{4,2000}+)\\?["']|(?P<bare>[^\s"'\\`,;&<>(){}\[\]]{4,2000}+)(?![(\[]))"""
_ASSIGNED = re.compile(rf"""\\?["']?(?P<sign>[ \t]{{0,40}}+[=:][ \t]{{0,40}}+| ){_VALUE}""")
_CREDENTIALS = (
    re.compile(r"://[^\s:/@\"']{0,200}+:(?!\d+[?#])([^\s/\"]{1,200})@(?=[\w\[])"),
    re.compile(r"https?://(?=[a-z_-]{0,200}+\d)([\w-]{20,200}+)(?::[\w-]{0,20}+)?@"),
    re.compile(r"(?:[?&]sig|x-amz-signature|x-goog-signature)=([\w%+/=-]{20,}+)"),
    re.compile(r"cookie\\?[\"']?: ?\\?[\"']?[\w.-]{1,100}+=([\w%+/=.-]{16,}+)"),
    re.compile(
        r"mysql(?:dump|admin)? (?:-[\w=.-]{1,100}+ (?:\w[\w.-]{0,100}+ )?){0,8}-p[\"']?(?!\d+\b)([^\s\"']{4,}+)"
    ),
    re.compile(r"authorization\\?[\"']?[:=] ?\\?[\"']?(?:bearer|basic|token) ([\w.~+/-]{12,}+=*)"),
    re.compile(r"curl [^\n|;]{0,300}?(?:-u|--user) [\"']?[^\s:]{1,200}+:([^\s\"']+)"),
    # Kingfisher needs the closing line, which `head` cuts off.
    re.compile(r"private key-----(?:\s|\\[nr])++([a-z0-9+/=]{40,}+(?:(?:\s|\\[nr])++[a-z0-9+/=]{40,}+)*+)"),
)
_PLACEHOLDER = re.compile(r"(?i)[$%{<\[*].*|x+|\.+|true|false|null|none|redacted|password")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+(?![a-z])|[_./:!?|=-])++|\d[\d.:/TZ+-]*+[a-z]{0,2}|[~.]?/.*")
_ATTRIBUTE = re.compile(r"[a-z_]++(?:\.[a-z_][a-z0-9_]*+)++")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ID = re.compile(rf"(?i){_UUID}|[0-9a-f]{{32}}|[0-9a-f]{{40}}|[0-9a-f]{{64}}")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_KEY_LIKE = re.compile(r"[\w+/=-]{20,}")
# Many rules want a space or a quote after a key, where prose and escaped JSON have these.
_AROUND_A_KEY = re.compile(r"\\[nrt]|\.(?![\w-])")
_BLANKED = str.maketrans(dict.fromkeys("\0()[]<>,*|&", " "))
# Found by `_CREDENTIALS` in any text, and without the user's name.
_READ_HERE = ("generic-credential-uri", "curl-auth-user")
_loading = threading.Lock()


def secrets_in(text: str) -> list[Span]:
    # One byte for each character, so that every offset is also the text's.
    plain = text.encode("ascii", "replace").decode()
    lower = plain.lower()
    credentials = (found.span(1) for pattern in _CREDENTIALS for found in pattern.finditer(lower))
    spans = (*_by_form(plain), *_by_name(plain, lower), *credentials)
    return [(start, end) for start, end in spans if not _stands_in(text[start:end])]


def is_wordlike(text: str) -> bool:
    """The password `postgres` is also a word, whose other uses are evidence."""
    return bool(_WORDS.fullmatch(text))


def _stands_in(value: str) -> bool:
    return MASK_PREFIX in value or bool(_PLACEHOLDER.fullmatch(value))


def _by_form(plain: str) -> Iterator[Span]:
    # The rules take half a second to load, which a command that sees nothing like a key need not spend.
    if all(is_wordlike(run[0]) or _ID.fullmatch(run[0]) for run in _KEY_LIKE.finditer(plain)):
        return
    with _loading:
        scanner = _scanner()
    for finding in scanner.scan(_AROUND_A_KEY.sub(lambda gap: " " * len(gap[0]), plain).translate(_BLANKED)):
        # A vendor's name near a commit hash or a request's id does not make that a key.
        if finding.visible and not _ID.fullmatch(finding.secret) and not finding.rule_id.endswith(_READ_HERE):
            place = finding.location
            yield place["start_offset"], place["end_offset"]


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner()


def _by_name(plain: str, lower: str) -> Iterator[Span]:
    for name in (*_PASSWORD_NAMES, *_KEY_NAMES):
        done = 0
        while (start := lower.find(name, done)) >= 0:
            done = start + len(name)
            assigned, before = _ASSIGNED.match(plain, done), lower[max(start - 20, 0) : done]
            if not assigned or (assigned["sign"] == " " and not re.search(r"--[\w-]+$", before)):
                continue
            group = "quoted" if assigned["quoted"] else "bare"
            value = assigned[group].rstrip(".")
            if name not in _PASSWORD_NAMES:
                secret = _is_random(value) and not _HARMLESS_TOKEN.search(before)
            elif assigned["sign"] == "=" and plain[start:done].isupper() and name != "_pwd":
                secret = "/" not in value[:2]
            else:
                secret = not (is_wordlike(value) or _ATTRIBUTE.fullmatch(value) or before.endswith("/etc/passwd"))
            if secret and value:
                yield assigned.start(group), assigned.start(group) + len(value)
            # Each character is read a few times at most, however often the name is repeated inside a value.
            done = max(done, assigned.end() - 100)


def _is_random(value: str) -> bool:
    """As against the name of a secret, a path to one, or a word such as `expired`."""
    if value.startswith(("arn:", "projects/", "http")):
        return False
    return bool(_ID.fullmatch(value)) or any(not _WORDS.fullmatch(run) for run in _LONG_RUN.findall(value))
