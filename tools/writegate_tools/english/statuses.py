"""Status words that mean the same thing, and those that exclude each other."""

from writegate_tools.text.words import stem, table, words

_GROUPS = {
    "good": """success succeeded passed ok healthy green completed done finished
        active running up online ready resolved""",
    "bad": """failed error errored unhealthy red down offline broken crashed
        unreachable stopped inactive rejected denied""",
    "not yet": "pending queued postponed deferred delayed skipped cancelled aborted",
}
_OUTCOMES = {stem(word): group for group, members in _GROUPS.items() for word in table(members)}


def outcome_of(status: str) -> str | None:
    """For a status of one word: "good", "bad" or "not yet"."""
    parts = words(status)
    return _OUTCOMES.get(stem(parts[0])) if len(parts) == 1 else None
