"""What the agent wrote in a task, kept so that it is known again when it comes back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from writegate_policies import Files
from writegate_tools.evidence import Source
from writegate_tools.guard.arguments import untagged
from writegate_tools.guard.text_or_code import is_sentence, quoted_in, states_something, word_count, words_of
from writegate_tools.ledger import Ledger
from writegate_tools.text.sentences import sentence_spans

DISTINCTIVE = 4
"""With fewer words than this, a phrase is as likely to be someone else's."""
_SOURCES_SEARCHED = 60
# A message that code prints is part of the change, so its diff keeps it. A docstring is only the agent's words.
_STRING_LITERAL = re.compile(r"""\s*(?:\w*\(|return )?f?(["'`])(?!\1)""")
_HEADING = re.compile(r"#+(?: \S+){1,3}")


@dataclass(frozen=True)
class Phrase:
    """A sentence or a line."""

    words: tuple[str, ...]
    place: str = ""
    """The name of the file, server or program that it went to."""
    anywhere: bool = True
    """Whether it is the agent's wherever it turns up, or only when it comes back from its place."""
    is_setting: bool = False
    """A setting, a heading or a string in code. A diff keeps it, as the evidence of what was changed."""


def phrases_in(text: str, place: str = "") -> list[Phrase]:
    lines = untagged(text).splitlines()
    sentences = [line[start:end] for line in lines for start, end in sentence_spans(line)]
    return [Phrase(words, place, word_count(s) >= DISTINCTIVE) for s in sentences if (words := words_of(s))]


def statements_among(phrases: Iterable[Phrase]) -> list[Phrase]:
    """A comment of one word, such as "Resolved", must not hide the status that has the same word."""
    return [phrase for phrase in phrases if len(phrase.words) > 1 or phrase.anywhere]


def phrases_in_file(path: str, lines: Iterable[str], files: Files) -> list[Phrase]:
    """Code is what it is, whoever wrote it. A setting is real once it is read back from the system that took it."""
    kind, name = files.kind(path), re.split(r"[/\\]", path)[-1]
    phrases = []
    for line in lines:
        is_heading = kind == "docs" and _HEADING.fullmatch(line) and not states_something(line)
        if not is_heading and (kind in ("docs", "other") or is_sentence(line)):
            is_literal = kind == "code" and bool(_STRING_LITERAL.match(line))
            phrases += [replace(phrase, is_setting=is_literal) for phrase in phrases_in(line, name)]
        else:
            parts = map(words_of, quoted_in(line) if kind == "code" else [line])
            phrases += [Phrase(words, name, anywhere=False, is_setting=True) for words in parts if words]
    return phrases


def names(text: str, place: str) -> bool:
    return bool(place) and place in text and bool(re.search(rf"(?<![^\W_]){re.escape(place)}(?![^\W_])", text))


def captured(ledger: Ledger, task: int) -> list[Source]:
    return [source for source in ledger.sources_of(task) if not source.declared][-_SOURCES_SEARCHED:]


@lru_cache(maxsize=2 * _SOURCES_SEARCHED)
def _wording(source: Source) -> str:
    return f" {' '.join(words_of(source.content))} "


def having(words: Sequence[str], sources: Sequence[Source]) -> list[Source]:
    phrase = f" {' '.join(words)} "
    return [source for source in sources if phrase in _wording(source)]


def remember(ledger: Ledger, task: int, phrases: Sequence[Phrase]) -> None:
    """What the agent only copied from a source still counts where it was found, so that it can be read again."""
    if not phrases:
        return
    earlier, rows = captured(ledger, task), []
    for phrase in dict.fromkeys(phrases):
        copied_from = having(phrase.words, earlier) if phrase.anywhere else []
        if not any(names(source.origin, phrase.place) for source in copied_from):
            rows.append((phrase, phrase.anywhere and not copied_from))
    with ledger.writing() as db:
        for phrase, anywhere in rows:
            flags = {"anywhere": int(anywhere), "is_setting": int(phrase.is_setting)}
            db.insert("own_words", task=task, words=" ".join(phrase.words), place=phrase.place, **flags)


def recall(ledger: Ledger, task: int) -> list[Phrase]:
    with ledger.reading() as db:
        rows = db.rows("SELECT DISTINCT words, place, anywhere, is_setting FROM own_words WHERE task = ?", task)
    return [
        Phrase(tuple(words.split()), place, bool(anywhere), bool(setting)) for words, place, anywhere, setting in rows
    ]
