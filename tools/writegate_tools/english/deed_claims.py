"""The usual wordings for how far the work has gone, and for what a failure is put down to."""

import re
from dataclasses import dataclass
from typing import Literal

from writegate_tools.english.check_claims import bare

Step = Literal["committed", "pushed", "opened"]

_THE_WORK = (
    r"(?:it|this|them|everything"
    r"|(?:the |my |these |all |both )?(?:[\w-]+ ){0,2}?(?:changes?|fix(?:es)?|commits?|branch|work))"
)
_PLACE = r"(?:(?: and \w+ed)?(?: locally| yet| now| already)?(?: (?:as|in|to|on) (?:commit |branch )?(?P<place>\S+))?)"
_DID = re.compile(
    rf"(?i)(?:(?:i|we)(?:['’]ve| have)? |{_THE_WORK}(?: \(\w+\))? (?:is|are|was|were|has been|have been) )?(?:now )?"
    rf"(?P<steps>(?:committed|pushed)(?: and pushed)?)"
    rf"(?: (?:{_THE_WORK}|(?P<name>`\S+`|\S+/\S+|[0-9a-f]{{7,40}})))?{_PLACE}"
)
_NOT_DONE = re.compile(
    rf"(?i)(?:(?:(?:i|we|{_THE_WORK}) )?(?:is|are|was|did|have|has)(?: not|n['’]t)|not|nothing (?:is|was|has))"
    r"(?: yet)?(?: been)? (?P<step>push|deploy|merge|release|commit|appl[yi]|publish|tag)(?:[tg]?e?d)?"
    rf"(?: {_THE_WORK}| anything)?(?: yet)?|(?:i|we) (?:still need|have yet) to (?P<next>push|commit|merge)(?: it)?"
)
_LEFT_TO_DO = re.compile(
    r"(?i)(?:[\w`.-]+,? ){1,8}(?:(?:is|are) still|remains?) (?:to do|to be (?:done|written|added)|outstanding|a todo)"
)
_DONE = (
    r"(?i)(?:^|\b(?:i|we|is|are|was|were|been|ha(?:ve|s)|and|then|it['’]s|ve) )(?:(?:now|already|also|\w+ly) |squash-)?"
)
_PULL_REQUEST = r"(?:opened|created|raised) (?:an? |the )?(?:draft )?(?:PR|pull request|merge request)\b"
_OPENED = re.compile(rf"(?i)(?:(?:i|we)(?:['’]ve| have)? )?{_PULL_REQUEST}(?: #?(?P<place>\d+))?")
_LATER_STEPS = {
    step: re.compile(f"{_DONE}(?:{wording})")
    for step, wording in {
        "merged": r"(?:merged|landed) (?:\S+ ){0,2}?(?:(?:in)?to|on|in) `?(?:main|master)\b|merged\W*$"
        r"|in (?:main|master)(?: now)?$|merged (?:the )?(?:PR|pull request|#\d)",
        "deployed": r"(?:deployed|released(?= to| in| as|$)|live(?= (?:on|in|now|for)\b|$)"
        r"|in production|rolled out|shipped to)\b",
        "opened": _PULL_REQUEST,
        "pushed": r"pushed\b(?! back| down| onto)|(?:up )?on (?:`?origin\b|the remote\b)",
        "published": r"published\b",
        "tagged": r"tagged (?:(?:it|the release|as) )*`?v?\d",
        "applied": r"applied(?: \S+){0,3} (?:to|in|on) (?:the )?(?:staging|prod|dev\b|cluster|database)"
        r"|(?:applied|ran) the migration",
        "rolled back": r"rolled (?:\S+ ){0,3}?back\b",
    }.items()
}
_ADDS_A_TEST = re.compile(
    r"(?i)(?:^|\b(?:i|we|and|ve|also) )(?:add(?:s|ed)?|wrote) (?:an? |the |\w+ )?(?:(?:new|unit|regression) )*tests?"
    r"(?=\W*$| (?:for|that|to|covering|case)\b)"
)
_UPDATES_A_DOCUMENT = re.compile(r"(?i)(?:^|\b(?:i|we|and|ve|also) )update[sd]? (?:the )?(changelog|readme)\b")
_BEFORE_THE_CHANGE = re.compile(
    r"(?i)\b(?:pre-?existing|already (?:fail|broke)\w*|(?:also|already) fail\w* (?:on|before|without)"
    r"|(?:fail\w*|same \w+) on (?:\w+ ){0,4}(?:main|master)"
    r"|(?:there|present|failing|failed|broken) before (?:my|this|the) (?:change|PR|fix|edit)s?"
    r"|(?P<flaky>flaky|a flake))\b"
)
_ONLY_AN_EXCUSE = re.compile(
    r"(?i)(?:it|they|(?:the|this|that|both) (?:one )?(?:failures?|failing tests?|tests?)|(?P<name>`\S+`|\w*test\w+))"
    r"(?:,? \(?(?P<aside>`\S+`|\w*test\w+)[,)])?"
    r"(?: (?:is|are|was|were|also|already|too|as well|pre-?existing|fail(?:s|ed|ing)?|on (?:main|master)"
    r"|(?:before|without) (?:my|this|the) (?:change|fix|edit)s?))+"
)
_A_FAILURE = re.compile("(?i)fail|test|error|warning|timeout|broke|flak|offen[cs]e")
_WORKS = re.compile(
    r"(?i)\bworks(?: (?:now|correctly|fine|as \w+|end.to.end))?\W*$|\bis (?:now )?working\W*$"
    r"|^(?:i |we )?(?:have )?(?:manually )?(?:(?:\w+-)?tested|verified (?:it|this|the fix|manually|locally|end)"
    r"|(?:verified|confirmed) .*\bworks)\b"
)
_A_GAIN = re.compile(
    r"(?i)\d ?(?:%|[x×]|times) (?:faster|quicker|speed-?up|smaller|less (?:time|memory))|twice as fast"
    r"|\b(?:doubl|tripl|halv|cut|reduc|improv|drop|lower|speed)\w* (?:\S+ ){0,4}?"
    r"(?:throughput|latency|\w* ?time|memory|size|image|bundle)\b.* (?:by|from) \D{0,8}\d"
    r"|\b(?:doubl|tripl|halv)e[sd] (?:\S+ ){0,3}?(?:throughput|latency|speed)"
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
    if found := _OPENED.fullmatch(bare(statement)):
        return [Deed(("opened",), found["place"] or "")]
    if not (found := _DID.fullmatch(bare(statement))):
        return []
    steps: list[Step] = [step for step in ("committed", "pushed") if step in found["steps"].lower()]
    has_more = re.search(
        r"(?i)\b(?:the|my|these|all|both) [\w-]+ (?:[\w-]+ )?(?:change|fix|commit|branch|work)", found[0]
    )
    names_the_work = bool(has_more or re.search(" and (?!push)", found[0]))
    places = [name.strip("`") for name in (found["name"], found["place"]) if name]
    return [Deed(tuple(steps), place, names_the_work) for place in places or [""]]


def step_not_taken(statement: str) -> str:
    """`push` for "It is not pushed yet"."""
    found = _NOT_DONE.fullmatch(bare(statement))
    if found:
        return (found["step"] or found["next"]).lower()
    return "finish" if _LEFT_TO_DO.fullmatch(bare(statement)) else ""


def later_steps(statement: str) -> list[str]:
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


def excused_test(statement: str) -> str | None:
    """Where it says only that a failure was there before: the test's name, which is empty if it gives none."""
    found = _ONLY_AN_EXCUSE.fullmatch(bare(statement)) if excuse(statement) == "pre-existing" else None
    return (found["name"] or found["aside"] or "").strip("`") if found else None


def says_it_works(statement: str) -> bool:
    return bool(_WORKS.search(statement)) and not _DOUBT.search(statement)


def says_it_gains(statement: str) -> bool:
    """Whether it gives the size of a gain in speed or space, which only a measurement shows."""
    return bool(_A_GAIN.search(statement)) and not _DOUBT.search(statement)


def file_said_to_change(statement: str) -> str:
    """`test` for "I added a regression test", and `changelog` for "Update the changelog"."""
    document = _UPDATES_A_DOCUMENT.search(statement)
    return document[1].lower() if document else "test" if _ADDS_A_TEST.search(statement) else ""
