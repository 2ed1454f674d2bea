"""The strings in a call's arguments, however they are nested or encoded."""

import json
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from writegate_policies import like
from writegate_tools import limits
from writegate_tools.draft.tags import find_tags, without_tags
from writegate_tools.errors import InvalidInput
from writegate_tools.guard.text_or_code import is_sentence, states_something, word_count
from writegate_tools.text.words import table

Place = tuple[str | int, ...]

_NAMING = table("""
    id ids key keys name names path paths file filename url uri link href label labels tag tags assignee assignees
    reviewers owner repo branch ref sha channel user team project milestone components state status type priority
    severity urgency transition resolution color emoji icon date time timestamp timezone started spent format method
    host service namespace cluster group folder dir directory author to cc address address1 city category role class
""")
_ASKING = table(
    "query queries q question search term terms keyword keywords pattern regex filter jql cql sql expr logql"
)
_RUNNING = table("command cmd script code statement expression selector")
_SQL = re.compile(r"(?is)\s*(?:select\b.*\bfrom|with \w+ as|insert into|update \S+ set|delete from|create table)\b")
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Leaf:
    place: Place
    text: str

    @property
    def names(self) -> list[str]:
        return _names(self.place)

    @property
    def name(self) -> str:
        return "".join(self.names[-1:])

    @property
    def last_word(self) -> str:
        return "".join(words_in_name(self.name)[-1:])

    @property
    def is_query(self) -> bool:
        return self.last_word in _ASKING

    @property
    def is_program(self) -> bool:
        """Whether it is a command or a query to run, with no sentence in it."""
        if not (self.is_query or self.last_word in _RUNNING):
            return False
        return bool(_SQL.match(self.text)) or not any(map(is_sentence, self.text.splitlines()))

    @property
    def is_name(self) -> bool:
        """Whether it names something, though it may have several words: "In Progress", "/srv/my notes/a.txt"."""
        is_short = word_count(self.text) <= _LONGEST_NAME and not states_something(self.text)
        return self.last_word in _NAMING and (is_short or bool(re.fullmatch(r"(?:[/~]|\w:\\)\S.*\w", self.text)))

    def under(self, patterns: Sequence[str]) -> bool:
        """Whether a pattern names this argument, or one that holds it."""
        return any(like(".".join(self.names[:end]), patterns) for end in range(1, len(self.names) + 1))

    def within(self, places: Container[Place]) -> bool:
        return any(self.place[:end] in places for end in range(1, len(self.place) + 1))


def _names(place: Place) -> list[str]:
    return [step for step in place if isinstance(step, str)]


def words_in_name(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def decoded(value: Any) -> Any:
    """The object or list that a string encodes, or else the value itself."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value, strict=False, object_pairs_hook=_without_repeats)
        except ValueError:
            return value
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Decoding would drop one value of a repeated key, and with it some text that is sent."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def leaves(value: Any, texts: Sequence[str] = (), place: Place = ()) -> Iterator[Leaf]:
    """JSON in an argument that `texts` names is published as it stands, so it is opened only if it is rich text."""
    if len(place) > limits.NESTING:
        raise InvalidInput(f"the arguments are nested over the limit of {limits.NESTING} deep")
    if not (isinstance(value, str) and '"text"' not in value and like(".".join(_names(place)), texts)):
        value = decoded(value)
    if isinstance(value, str):
        yield Leaf(place, value)
    elif isinstance(value, Mapping | list | tuple):
        for step, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            if isinstance(step, str) and " " in step and states_something(step):
                yield Leaf((*place, step), step)
            yield from leaves(inner, texts, (*place, step))
    elif not isinstance(value, int | float | None):
        # A framework may pass its own objects, such as a pydantic model.
        yield from leaves(to_jsonable_python(value), texts, place)


def rewritten(value: Any, change: Callable[[Leaf], str], place: Place = ()) -> Any:
    """Encoded JSON stays encoded, and stays byte for byte as it was unless a string in it changed."""
    inner = decoded(value)
    if isinstance(inner, str):
        new: Any = change(Leaf(place, inner))
        return value if new == inner else new
    if isinstance(inner, Mapping):
        new = {name: rewritten(part, change, (*place, name)) for name, part in inner.items()}
    elif isinstance(inner, list | tuple):
        new = [rewritten(part, change, (*place, at)) for at, part in enumerate(inner)]
    else:
        return value
    return new if inner is value else value if new == inner else json.dumps(new, ensure_ascii=False)


def untagged(text: str) -> str:
    return without_tags(text, find_tags(text))
