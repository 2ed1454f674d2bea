"""What the name of a setting says about its value."""

import re
from functools import lru_cache
from typing import Literal

Marks = Literal["password", "key", "maybe", "ordinary", ""]
"""A person may choose any `password`. A `key` is usually generated, and `maybe` is one only if it looks generated."""

NAME_PARTS = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "pepper", "psk")
"""Each secret's name has one of these in it."""
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_VARIANT = r"(?: (?:base|b|v|hex|value|string|data|hash|plain|raw|old|new|prod|production|staging|dev|live|test))*"
_PASSWORD = re.compile(
    r"(?:pass ?(?:word|wd|phrase|code)|(?:^| |db|ssh|require|store|key|smtp|admin|root)pass|\w ?pwd|^pwd| pw|rootpw"
    rf"|bindpw|masterauth|psk){_VARIANT}$"
)
_KEY = re.compile(
    r"(?:secret|token|credentials?|(?:api|access|secret|private|master|encryption|signing|licen[cs]e|auth|client|app"
    rf"|account|shared|session|subscription|admin|hmac|jwt|crypto|aes|fernet|unseal|role) ?key){_VARIANT}$"
)
_MAYBE = re.compile(rf"(?:\w keys?|(?:^| )(?:auth|salt|pepper|creds)|tokens|secrets|secret id){_VARIANT}$")
_ANYWHERE = re.compile(r"\b(?:password|passwd|secret|token|api key)\b")
# Tests pass too, some tokens name a page or a request, and most keys only find a row.
_ORDINARY = re.compile(
    r"""(?x) \b(?:tests?|checks?|first|second|single|multi|render|proxy|fastcgi|uwsgi|grpc|must|should|all|by)\ pass$
    | (?:page|next|continuation|pagination|sync|idempotency|request|client|cancellation)\ ?token$
    | \b(?:public|pub|publishable|host|cache|partition|sort|primary|foreign|idempotency|object|s|routing|issue|project
        |dedup|group|row|range|hash|lock|map|gpg|kms|site|tag|parent|index|unique)\ keys?$
    | (?:^|\ )(?:ids?|uid|uuid|guid|sha|commit|rev|revision|digest|checksum|etag|fingerprint|version|versions|tag|image
        |name|names|user|username|login|email|host|hostname|server|port|url|uri|endpoint|region|zone|bucket|database|db
        |dbname|engine|namespace|file|path|dir|arn|ref|type|kind|time|date|at|ttl|expiry|expires|expiration|duration
        |length|count|limit|enabled|required|policy|header|env|level|mode|status|stages|description|protocol|identifier
        |accessor|subscription|tenant|metadata|destroyed|renewable)$"""
)


@lru_cache(maxsize=4096)
def marks(name: str) -> Marks:
    words = " ".join(_WORD.findall(name)).lower()
    if name in ("PWD", "OLDPWD") or (_ORDINARY.search(words) and not words.endswith("secret id")):
        return "ordinary"
    if _PASSWORD.search(words):
        return "password"
    if _KEY.search(words):
        return "key"
    return "maybe" if _MAYBE.search(words) or (name.isupper() and _ANYWHERE.search(words)) else ""


def is_secret_name(name: str) -> bool:
    return marks(name) in ("password", "key", "maybe")
