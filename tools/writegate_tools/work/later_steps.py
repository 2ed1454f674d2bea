"""The steps that take work beyond this machine, and the calls that take them."""

import re

from writegate_policies import Provenance
from writegate_tools.work.deeds import Role
from writegate_tools.work.log import Entry

_TAKEN_BY = {
    step: re.compile(f"(?i){words}")
    for step, words in {
        "merged": r"merge|git log|push .*(?:main|master)\b",
        "deployed": r"deploy|rollout|release|publish|apply|upgrade",
        "opened": r"\b[pm]r create|pull.?request|merge.?request",
        "pushed": r"push",
        "published": r"publish|upload|release|push",
        "tagged": r"\btag\b(?!-)|release|--tags",
        "applied": r"apply|migrate|upgrade|terraform plan",
        "rolled back": r"roll.?back|undo|revert|restore|reset",
    }.items()
}
_PREVIEW = re.compile(r"\b(?:terraform|tofu) plan\b|\bpulumi preview\b|\b(?:kubectl|cdk|helm) diff\b| --plan\b")
_PREPARES = re.compile(r"gh pr (?:create|checks)|(?:terraform|tofu) (?:validate|fmt|init)|npm version|.*makemigrations")


def attempts_at(step: str, entries: list[Entry]) -> list[Entry]:
    calls = (entry for entry in entries if entry.role in (Role.ACTION, Role.HISTORY, Role.READING, Role.RUN))
    return [entry for entry in calls if _TAKEN_BY[step].search(entry.source.origin[:300]) and _is_a_call(entry)]


def _is_a_call(entry: Entry) -> bool:
    return entry.role is not Role.READING or not entry.is_coding


def changed_nothing(entry: Entry) -> bool:
    """It failed, or only showed what it would do."""
    working = [str(command) for command in entry.call.commands if not command.is_helper]
    return entry.call.came_to_nothing or (bool(working) and all(map(_PREVIEW.search, working)))


def stops_short(entry: Entry) -> bool:
    """Whether it can neither have taken such a step in another way, nor show one that someone else took."""
    working = [str(command) for command in entry.call.commands if not command.is_helper]
    prepares = bool(working) and all(map(_PREPARES.match, working))
    is_a_reference = entry.source.provenance is Provenance.REFERENCE
    return entry.is_coding or is_a_reference or bool(entry.runs) or changed_nothing(entry) or prepares
