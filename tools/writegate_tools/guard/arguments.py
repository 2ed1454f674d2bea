"""The strings in a call's arguments, however they are nested or encoded, and which of them are prose."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from writegate_policies import like
from writegate_tools import limits
from writegate_tools.claims.tags import find_tags, without_tags
from writegate_tools.errors import InvalidInput
from writegate_tools.guard.calls import ToolCall, Treatment
from writegate_tools.guard.wording import is_code, word_count
from writegate_tools.language.words import table

Place = tuple[str | int, ...]

_NAMING = table("""
    id ids key keys name names path paths file filename url uri link href label labels tag tags assignee assignees
    reviewers owner repo branch ref sha channel user team project milestone components state status type priority
    severity urgency transition resolution color emoji icon date time timestamp timezone started spent format method
""")
_ASKING = table("query queries q search term terms keyword keywords pattern regex filter jql cql sql expr logql")
_LOOKING = table("search query find get list read fetch lookup grep")
_TITLES = table("title subject summary headline")
_STATES_SOMETHING = re.compile(r"\b(?:is|are|was|were|has|have)\b|[.!]$")
_LONGEST_NAME = 4
_SHORTEST_SENTENCE = 5


@dataclass(frozen=True)
class Leaf:
    place: Place
    text: str

    @property
    def names(self) -> list[str]:
        return [step for step in self.place if isinstance(step, str)]

    @property
    def last_word(self) -> str:
        return "".join(_words_in("".join(self.names[-1:]))[-1:])

    @property
    def is_query(self) -> bool:
        return self.last_word in _ASKING

    @property
    def is_name(self) -> bool:
        """Whether it names something, though it may have several words: "In Progress", "/srv/my notes/a.txt"."""
        is_short = word_count(self.text) <= _LONGEST_NAME and not _STATES_SOMETHING.search(self.text)
        return self.last_word in _NAMING and (is_short or bool(re.match(r"[/~]|\w:\\", self.text)))

    def under(self, patterns: Sequence[str]) -> int | None:
        """The position of the first pattern that names this argument, or one that holds it."""
        paths = [".".join(self.names[:end]) for end in range(1, len(self.names) + 1)]
        return next((at for at, pattern in enumerate(patterns) if any(like(path, [pattern]) for path in paths)), None)


def _words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def decoded(value: Any) -> Any:
    """The object or list that a string encodes, or else the value itself."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value, strict=False)
        except ValueError:
            return value
    return value


def leaves(value: Any, place: Place = ()) -> Iterator[Leaf]:
    if len(place) > limits.NESTING:
        raise InvalidInput(f"the arguments are nested over the limit of {limits.NESTING} deep")
    value = decoded(value)
    if isinstance(value, str):
        yield Leaf(place, value)
    elif isinstance(value, Mapping | list | tuple):
        for step, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from leaves(inner, (*place, step))


def rewritten(value: Any, change: Callable[[Leaf], str], place: Place = ()) -> Any:
    """Encoded JSON stays encoded, and stays byte for byte as it was unless a string in it changed."""
    inner = decoded(value)
    if isinstance(inner, str):
        return change(Leaf(place, inner))
    if isinstance(inner, Mapping):
        new: Any = {name: rewritten(part, change, (*place, name)) for name, part in inner.items()}
    elif isinstance(inner, list | tuple):
        new = [rewritten(part, change, (*place, at)) for at, part in enumerate(inner)]
    else:
        return value
    return new if inner is value else value if new == inner else json.dumps(new, ensure_ascii=False)


def untagged(text: str) -> str:
    return without_tags(text, find_tags(text))


def prose_leaves(call: ToolCall, treatment: Treatment) -> list[Leaf]:
    """Titles first, then in the order of the policy's entry."""
    rule = treatment.rule
    if treatment.kind != "write":
        return []
    found = [leaf for leaf in leaves(call.arguments) if leaf.text.strip() and _is_prose(leaf, call, treatment)]
    return sorted(found, key=lambda leaf: (leaf.last_word not in _TITLES, leaf.under(rule.prose) is None))


def _is_prose(leaf: Leaf, call: ToolCall, treatment: Treatment) -> bool:
    rule, path, count = treatment.rule, ".".join(leaf.names), word_count(leaf.text)
    listed = leaf.under(rule.prose) is not None
    narrower = [pattern for pattern in rule.not_prose if not listed or "." in pattern]
    if leaf.under([*narrower, *rule.prose_files]) is not None or like("".join(leaf.names[-1:]), rule.new):
        return False
    if like(path, rule.prose) or (listed and leaf.last_word == "text"):
        return True
    if count < 2 or leaf.is_name or is_code(leaf.text):
        return False
    if leaf.is_query and not _LOOKING.isdisjoint(_words_in(call.name)):
        return False
    # Another server may have a tool of the same name, with its text under an argument that the entry lacks.
    return listed or not rule.prose or count >= _SHORTEST_SENTENCE


def paragraphs(found: Sequence[Leaf]) -> list[str]:
    """Rich text splits one sentence into a list of runs, which only mean something together."""
    return ["".join(leaf.text for leaf in run) for _, run in groupby(found, _paragraph_of)]


def _paragraph_of(leaf: Leaf) -> Place:
    match leaf.place:
        case (*start, int(), "text", "content"):
            return tuple(start)
        case (*start, "content" | "elements", int(), "text"):
            return tuple(start)
    return leaf.place
