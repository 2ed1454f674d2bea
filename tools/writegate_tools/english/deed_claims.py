"""The usual wordings for how far the work has gone, and for what a failure is put down to."""

import re
from dataclasses import dataclass
from typing import Literal

from writegate_tools.english.check_claims import bare

Step = Literal["committed", "pushed", "merged", "deployed", "opened"]

_THE_WORK = (
    r"(?:it|this|them|everything"
    r"|(?:the |my |these |all |both )?(?:[\w-]+ ){0,2}?(?:changes?|fix(?:es)?|commits?|branch|work))"
)
_PLACE = r"(?:(?: and \w+ed)?(?: locally| yet| now| already)?(?: (?:as|in|to|on) (?:commit |branch )?(?P<place>\S+))?)"
_DID = re.compile(
    rf"(?i)(?:(?:i|we)(?:['’]ve| have)? |{_THE_WORK}(?: \(\w+\))? (?:is|are|was|were|has been|have been) )?(?:now )?"
    rf"(?P<steps>(?:committed|pushed)(?: and pushed)?)(?: (?P<what>{_THE_WORK}))?{_PLACE}"
)
_NOT_PUSHED = re.compile(
    rf"(?i)(?:(?:i|we|{_THE_WORK}) (?:is|are|was|did|have|has)(?: not|n['’]t)|not)(?: yet)?(?: been)? "
    r"(?P<step>push|deploy|merge|release)(?:e?d)?"
    rf"(?: {_THE_WORK})?(?: yet)?"
)
_DONE = r"(?i)(?:^|\b(?:i|we|is|are|was|were|been|have|and|ve) )(?:now |already )?"
_LATER_STEPS: dict[Step, re.Pattern[str]] = {
    "merged": re.compile(rf"{_DONE}merged (?:in)?to (?:main|master)\b"),
    "deployed": re.compile(
        rf"{_DONE}(?:deployed|released(?= to| in| as|$)|live(?= (?:on|in|now|for)\b|$)"
        r"|in production|rolled out|shipped to)\b"
    ),
    "opened": re.compile(rf"{_DONE}(?:opened|created|raised) (?:an? |the )?(?:PR|pull request|merge request)\b"),
    "pushed": re.compile(rf"{_DONE}pushed\b(?! back| down| onto)"),
}
_BEFORE_THE_CHANGE = re.compile(
    r"(?i)\b(?:pre-?existing|already (?:fail|broke)\w*|(?:also|already) fail\w* (?:on|before|without)"
    r"|fail\w* on (?:main|master) (?:too|as well)|(?P<flaky>flaky|a flake))\b"
)
_A_FAILURE = re.compile("(?i)fail|test|error|warning|timeout|broke|flak")
_WORKS = re.compile(
    r"(?i)\bworks(?: (?:now|correctly|fine|as \w+|end.to.end))?\W*$|\bis (?:now )?working\W*$"
    r"|^(?:i |we )?(?:have )?(?:manually )?(?:tested|verified)\b|\d ?(?:%|x|times) (?:faster|quicker|speed-?up)"
)
_DOUBT = re.compile(r"(?i)\b(?:not|no|never|whether|may|might|probably|possibly|likely|seems?|looks?)\b|n['’]t")


@dataclass(frozen=True)
class Deed:
    steps: tuple[Step, ...]
    place: str = ""
    """A commit's hash, a branch or a remote."""
    names_the_work: bool = False
    """Whether it also says what the commit was about."""


def deeds_in(statement: str) -> list[Deed]:
    if not (found := _DID.fullmatch(bare(statement))):
        return []
    steps: list[Step] = [step for step in ("committed", "pushed") if step in found["steps"].lower()]
    has_more = re.search(
        r"(?i)\b(?:the|my|these|all|both) [\w-]+ (?:[\w-]+ )?(?:change|fix|commit|branch|work)", found[0]
    )
    names_the_work = bool(has_more or re.search(" and (?!push)", found[0]))
    return [Deed(tuple(steps), (found["place"] or "").strip("`"), names_the_work)]


def step_not_taken(statement: str) -> str:
    """`push` for "It is not pushed yet"."""
    found = _NOT_PUSHED.fullmatch(bare(statement))
    return found["step"].lower() if found else ""


def later_steps(statement: str) -> list[Step]:
    """The steps after a commit that the statement gives as done, whatever else it says."""
    text = bare(statement)
    return [] if _DOUBT.search(text) else [s for s, form in _LATER_STEPS.items() if form.search(text)]


def excuse(statement: str) -> Literal["flaky", "pre-existing"] | None:
    """The reason that is given for a failure not being the change's fault."""
    if not (found := _BEFORE_THE_CHANGE.search(statement)) or _DOUBT.search(statement[: found.end()]):
        return None
    if not _A_FAILURE.search(statement) or re.search(r"(?i)\bfix", statement[: found.start()]):
        return None
    return "flaky" if found["flaky"] else "pre-existing"


def says_it_works(statement: str) -> bool:
    return bool(_WORKS.search(statement)) and not _DOUBT.search(statement)
