"""Which of a call's strings are prose."""

from collections.abc import Sequence
from itertools import groupby

from writegate_policies import ToolRule, like
from writegate_tools.guard import unlisted
from writegate_tools.guard.arguments import Leaf, Place, leaves
from writegate_tools.guard.calls import ToolCall, Treatment
from writegate_tools.guard.text_or_code import is_code, states_something, word_count
from writegate_tools.text.words import table

_TITLES = table("title subject summary headline")
_TEXTS = _TITLES | table("text body message comment note notes description content details reason")
_SHORTEST_SENTENCE = 5


def looks_something_up(call: ToolCall) -> bool:
    return unlisted.looks_something_up(call.name)


def prose_leaves(call: ToolCall, treatment: Treatment) -> list[Leaf]:
    """Titles first."""
    rule = treatment.rule
    if treatment.kind != "write":
        return []
    found = [leaf for leaf in leaves(call.arguments, rule.prose) if leaf.text and _is_prose(leaf, call, rule)]
    return sorted(found, key=lambda leaf: leaf.last_word not in _TITLES)


def _is_prose(leaf: Leaf, call: ToolCall, rule: ToolRule) -> bool:
    listed, count = leaf.under(rule.prose), word_count(leaf.text)
    narrower = [pattern for pattern in rule.not_prose if not listed or "." in pattern]
    if leaf.under([*narrower, *rule.prose_files]) or (leaf.name in rule.new and not listed):
        return False
    if like(".".join(leaf.names), rule.prose) or (listed and leaf.last_word == "text"):
        return True
    if count < 2 or leaf.is_name or leaf.is_program or is_code(leaf.text):
        return False
    if count < _SHORTEST_SENTENCE and leaf.text.istitle() and leaf.last_word not in _TEXTS and not listed:
        return states_something(leaf.text.lower())
    if leaf.is_query and (looks_something_up(call) or not (rule.prose or unlisted.may_post(call.name))):
        return False
    if listed or not rule.prose:
        return True
    # Another server may have a tool of the same name, with its text under an argument that the entry lacks.
    return count >= _SHORTEST_SENTENCE or leaf.last_word in _TEXTS or states_something(leaf.text)


def paragraphs(found: Sequence[Leaf]) -> list[str]:
    """Rich text splits one sentence into a list of runs, which only mean something together."""
    runs = (list(run) for _, run in groupby(found, _paragraph_of))
    return [("\n\n" if len({leaf.place for leaf in run}) == 1 else "").join(leaf.text for leaf in run) for run in runs]


def _paragraph_of(leaf: Leaf) -> Place:
    match leaf.place:
        case (*start, int(), "text", "content"):
            return tuple(start)
        case (*start, "content" | "elements", int(), "text"):
            return tuple(start)
    return leaf.place
