"""Telling sentences from code, and comparing text whatever its markup or escapes."""

import json
import re

from writegate_tools.language.words import FUNCTION_WORDS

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
_PLAIN_WORD = re.compile(r"[(\"'`*]*\w[\w'’%.:/-]*[)\"'`*]*[.,;:!?]?")


def folded(word: str) -> str:
    return str(json.loads(f'"{word}"') if "\\u" in word and "\\U" not in word else word).casefold()


def words_of(text: str) -> tuple[str, ...]:
    return tuple(folded(word) for word in WORD.findall(text) if word)


def word_count(text: str) -> int:
    return max(len(text.split()), len(_UNSPACED_SCRIPT.findall(text)))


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
    in_code = re.match(r"\s*(?:if|elif|for|while|with|from|import|return|assert|raise|except|SELECT|UPDATE)\b", line)
    return not in_code and "=" not in line and any(part.lower() in FUNCTION_WORDS for part in plain)
