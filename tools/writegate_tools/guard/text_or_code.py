"""Telling sentences from code, and comparing text whatever its markup or escapes."""

import json
import re
import zlib

from writegate_tools.text.words import FUNCTION_WORDS

_ESCAPED_LETTER = r"\\u(?:00[c-f][0-9a-f]|0[1-9a-f][0-9a-f]{2}|[3-9][0-9a-f]{3})"
# Escapes, entities and plain tags are matched so that their letters are not taken for words.
WORD = re.compile(rf"((?:[^\W_]|{_ESCAPED_LETTER})+)|\\u[0-9a-f]{{4}}|\\[nrt]|&#?\w{{2,6}};|</?\w{{1,6}}>", re.I)
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{2}")
_CODE_LINE = re.compile(
    r"""[;{}]\s*$ | ^\s*(?:def|class|func|fn)\ \w+.*[:(]\s*$ | ^\s*(?:import\ [\w.]+$|from\ [\w.]+\ import\ )
    | ^\s*(?:(?:const|let|var)\ )?[\w.\[\]]+\ [-+:]?=\ \S | ^\s*(?:return\ |await\ )?[\w.]+\(.*\)\s*$ | ^\#!/
    | ^\s*(?:SELECT\ .*\bFROM|INSERT\ INTO|UPDATE\ \S+\ SET|DELETE\ FROM|CREATE\ TABLE)\ """,
    re.VERBOSE,
)
_COMMENT = re.compile(r"""\s*(?:#|//|/?\*|--|\"\"\"|''')""")
_QUOTED = re.compile(r"'([^'\n]+)'|\"([^\"\n]+)\"")
_SELECTS_BY = re.compile(r"(?i)(?:(?:where|and|or) \S+ ?[=~]|==|=~|\|[=~]|like|\bin ?\(?|(?:grep|\brg)(?: -\S+)*) *\Z")
_STATES_SOMETHING = re.compile(r"\b(?:is|are|was|were|has|have)\b|[.!]$")
SHORTEST_STATEMENT = 3
_PLAIN_WORD = re.compile(r"[(\"'`*]*\w[\w'’%.:/-]*[)\"'`*]*[.,;:!?]?")


def folded(word: str) -> str:
    """A short checksum stands for the word, since what the agent wrote is kept and may hold a secret."""
    plain = json.loads(f'"{word}"') if "\\u" in word and "\\U" not in word else word
    return f"{zlib.crc32(plain.casefold().encode(errors='replace')):x}"


def words_of(text: str) -> tuple[str, ...]:
    return tuple(folded(word) for word in WORD.findall(text) if word)


def word_count(text: str) -> int:
    return max(len(text.split()), len(_UNSPACED_SCRIPT.findall(text)))


def states_something(text: str) -> bool:
    return bool(_STATES_SOMETHING.search(text))


def quoted_in(code: str) -> list[str]:
    """The statements that a program or a query may print. What it selects by is not one, since a match is real."""
    return [
        text
        for found in _QUOTED.finditer(code)
        if word_count(text := found[1] or found[2]) >= SHORTEST_STATEMENT and not _is_a_condition(found)
    ]


def selects(code: str) -> bool:
    return any(map(_is_a_condition, _QUOTED.finditer(code)))


def _is_a_condition(quoted: re.Match[str]) -> bool:
    return bool(_SELECTS_BY.search(quoted.string[max(0, quoted.start() - 80) : quoted.start()]))


def is_code(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    coded = sum(bool(_CODE_LINE.search(line[:500])) for line in lines)
    return 2 * coded >= len(lines) and not any(is_sentence(line) and not _COMMENT.match(line) for line in lines)


def is_sentence(line: str) -> bool:
    """Whether a line reads as a statement in words, be it in a comment or a document."""
    parts = line.split()
    plain = [part for part in parts if _PLAIN_WORD.fullmatch(part)]
    if len(plain) < 4 or len(plain) < 0.75 * len(parts):
        return False
    if _COMMENT.match(line) or line.rstrip("\"', ").endswith("."):
        return True
    in_code = re.match(
        r"\s*(?:if|elif|for|while|with|from|import|return|assert|raise|except|select|SELECT|UPDATE)\b", line
    )
    return not in_code and "=" not in line and any(part.lower() in FUNCTION_WORDS for part in plain)
