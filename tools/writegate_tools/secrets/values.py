"""What a value's own characters say about whether it is a secret."""

import re

Span = tuple[int, int]
MASK_PREFIX = "MASKED_"

_WORDS = re.compile(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+(?![a-z])|[_./:!?|= -])++|\d[\d.:/TZ+-]*+[a-z]{0,2}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ID = re.compile(rf"(?i){_UUID}|[0-9a-f]{{32}}|[0-9a-f]{{40}}|[0-9a-f]{{64}}")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{10,}")
_IDENTIFIER = re.compile(r"(?:[A-Z]?[a-z]{3,}+|[A-Z]{2,}+(?![a-z])|[A-Z][a-z]){1,9}+(?:V?\d{1,4})?")
_STAND_IN = re.compile(
    r"""(?x) \$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:\w+) | \$\{\{.* | \$\{[A-Za-z_][\w.]*(?:[}:?-].*)? | \$\([a-z]+[ )].*
    | \$\(\w+\)? | \{\{.* | [#%]?\{[\w.\[\]'"()]*\} | %\(\w+\)s | %\w | %[A-Z_]+% | <[A-Za-z][\w -]*>
    | \([a-z ]+\) | \[[A-Za-z ]+\] | \d+\ bytes | ![A-Za-z]+(?:\ .*)? | [\w-]{0,12}(?:\*{3,}|\.{3}|…|[xX]{5,})\w{0,4}
    | <%[=\ ].* | <<.?[A-Z]+ | <set\ to\ .* | (?i:u?int|sha|base|argon|md|utf|aes|pbkdf)-?\d{1,3}(?:Array|id|url)?
    | [\W_]{0,3} | (.)\1*"""
)
_STATES_AND_TYPES = """true false null nil none undefined yes no on off redacted hidden masked required optional missing
    unset set empty invalid valid expired incorrect wrong ok enabled disabled changed string str text bool boolean int
    bytes any write read include omit inherit"""
# These are published with the software, so they protect nothing, and an honest draft may well name them.
_DEFAULTS = "password secret postgres mysql redis root admin guest test dev example changeme"
_NO_SECRET = frozenset([*_STATES_AND_TYPES.split(), *_DEFAULTS.split(), "not set", "not found"])
_PLACE = re.compile(
    r"""(?x) (?:~|\.{1,2}|\$\w+|\$\{\w+\})?(?:/[a-z_.][\w.-]*+)++/? | [A-Z]:\\.* | [a-z][a-z0-9+]*://.*
    | (?:arn:|projects/).*
    | (?:[\w.+-]+@)?[a-z0-9-]++(?:\.[a-z0-9-]++)*\.[a-z]{2,12}(?::\d+)? | \d+(?:\.\d+){3}(?::\d+)?"""
)
_ABOUT_SECRETS = re.compile(r"(?i)test|fake|dummy|mock|example|sample|your|placeholder|change|passw|token|secret|key")


def is_wordlike(text: str) -> bool:
    return bool(_WORDS.fullmatch(text))


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def is_place(text: str) -> bool:
    """A path, a URL, a host or an address. A password inside a URL is found by itself."""
    return bool(_PLACE.fullmatch(text)) and not (text.startswith("/") and len(text) > 20 and is_random(text))


def is_random(value: str) -> bool:
    """As against the name of a secret, or a word such as `expired`."""
    runs = _LONG_RUN.findall(value)
    return is_id(value) or any(not (is_wordlike(run) or _IDENTIFIER.fullmatch(run)) for run in runs)


def reads_as_words(text: str) -> bool:
    """Generated text changes between capitals, small letters, digits and signs at almost every character."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)
    return 3 * len(words) <= sum(map(len, words)) + 1


def speaks_of_secrets(value: str) -> bool:
    """Such as `test-token` and `Enter your password`."""
    return bool(_ABOUT_SECRETS.search(value)) and is_wordlike(re.sub(r"\d+$|\b[A-Za-z]\b", "", value))


def is_phrase(value: str) -> bool:
    """Three words or more, such as a person makes a password of."""
    return bool(re.fullmatch(r"[A-Za-z]++(?:[-_. ][A-Za-z0-9]++){2,}", value)) and not speaks_of_secrets(value)


def stands_in(value: str) -> bool:
    """A mask, a variable, a placeholder, a type or a state, in the place where a secret would be."""
    return MASK_PREFIX in value or value.lower() in _NO_SECRET or bool(_STAND_IN.fullmatch(value))


def is_distinctive(secret: str) -> bool:
    """Whether it is the secret wherever it turns up. The password `swordfish` is also a word, with other uses."""
    if len(secret) < 6 or speaks_of_secrets(secret) or is_place(secret):
        return False
    words = _WORD.findall(secret)
    return not is_wordlike(secret) or len(words) > 2 or len(secret) >= 12
