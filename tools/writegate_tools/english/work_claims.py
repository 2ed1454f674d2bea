"""The usual wordings of a report of work: a check passed, a commit was pushed, something was not run.

Each is matched against the whole of a statement, so that one with anything more to say is left to the reviewer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal, TypedDict

from writegate_tools.text.words import phrases
from writegate_tools.work.runners import Check, check_of, selection_of
from writegate_tools.work.shell.commands import commands_in

Step = Literal["committed", "pushed", "merged", "deployed"]

_LONGEST_REPORT = 400
_N = r"\d[\d,]{0,8}"
_COUNTS = rf"{_N}(?: ?(?:/|of) ?{_N})?"
_PASSES = (
    r"(?:(?:all|now|still|are|is|was|were|have|has|also|both) )*(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)?"
    r"|successful|ok|(?:ran|runs?|completes?d?|builds?|built) (?:clean(?:ly)?|successfully)|builds|compiles"
    r"|(?:reports?|reported|finds?|found|shows?) no (?:errors|issues|problems))"
    r"(?: (?:now|again|locally|cleanly|successfully|too|with no (?:errors|failures|issues)))*"
)
_TALLY = rf"(?:[ :,(—-]+(?:all )?(?P<tally>{_COUNTS})(?: tests?| specs?)?(?: pass(?:ed|ing)?)?(?:, 0 fail\w*)?\)?)?"
_WHERE = r"(?: (?:in|on|inside|against|under) (?:the |a )?(?P<where>[a-z][\w-]*(?: [\d.]+)?))?"
_TESTS = (
    rf"(?P<all>all (?:of )?)?(?P<the>the |our )?(?P<count>{_COUNTS} )?(?P<full>(?:full|whole|entire|complete) )?"
    r"(?:existing )?(?P<which>(?:[\w`./-]+ ){1,3}?)??(?P<noun>test suite|tests?|specs?|suite)"
    r"(?: (?:in|for|under) (?P<place>`[^`]+`|\S+[./]\S*))?"
)
_TESTS_PASS = re.compile(rf"(?i){_TESTS}:? {_PASSES}{_WHERE}{_TALLY}")
_TESTS_FAIL = re.compile(rf"(?i)(?P<count>{_N}) (?:(?:tests?|specs?) )?(?:are )?fail(?:s|ed|ing)?")
_TESTS_SKIPPED = re.compile(rf"(?i)(?:{_TESTS}|(?P<number>{_N})) (?:were |was |are |is )?skipped")
_THEY_PASS = re.compile(rf"(?i)(?:it|they|all|everything|both)?(?: |^){_PASSES}{_TALLY}")
_PIECES = re.compile(r"(?:, (?:and |with )?|: | \(|\)| [—–-] )(?=(?:[^`]*`[^`]*`)*[^`]*$)")
_OWNS_UP = re.compile(r"(?i)(?<!\b0 )(?<!no )\b(?:fail|error|broken|red\b|flak|timeout|time[sd] out)")
_SO_MANY_PASS = re.compile(rf"(?i)(?:tests: )?(?:all )?(?P<count>{_COUNTS}) pass(?:ed|ing)?")
_OTHERS_PASS = re.compile(rf"(?i)(?P<subjects>.{{2,120}}?):? {_PASSES}{_TALLY}")
_SUBJECTS = {
    Check.TESTS: r"tests",
    Check.LINT: r"lint(?:er|ers|ing)?(?: checks?)?",
    Check.TYPES: r"type[ -]?check(?:s|er|ing)?",
    Check.BUILD: r"(?:production )?build|project|code",
    Check.CI: r"ci(?: checks| pipeline| run)?|(?:pr )?checks",
}
_PROGRAMS = {"ruff": "ruff check", "clippy": "cargo clippy", "biome": "biome check"}
_OTHER_NAMES = {
    "integration": r"integ|/it\b|mvnw? .*verify",
    "database": r"database|(?<![a-z])db(?![a-z])",
    **dict.fromkeys(("e2e", "end-to-end"), "e2e|end.to.end|playwright|cypress"),
    **dict.fromkeys(("container", "docker"), "container|docker|podman"),
}
_WORD = re.compile(r"\w[\w:-]*")
_IMAGE = re.compile(r"(?i)(?:the )?(?:docker |container )?image(?: build)?|docker build")
_NOT_A_KIND = phrases(
    "no, not, none, some, most, few, only, other, remaining, make, makes, ensure, verify, confirm, check, run, "
    "get, keep, that, and, but, fix, let, so, except, add, added"
)
_RAN = re.compile(r"(?i)(?:(?:i|we) )?(?:have |also )?(?:re-?)?ran (?P<what>.{2,80}?)(?: locally| again)?")
_NOT_RUN = re.compile(
    r"(?i)(?:(?:i|we) )?(?:did|have|could|was|were)(?: not|n['’]t)(?: yet| able to)? (?:re-?)?run (?P<what>.{2,80}?)"
    r"(?: yet| locally)?"
    r"|(?P<it>.{2,80}?):? (?:(?:were|was|have|has)(?: not|n['’]t)(?: yet)?(?: been)?|not) run(?: yet)?"
)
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
    rf"(?i)(?:(?:i|we|{_THE_WORK}) (?:is|are|was|did|have|has)(?: not|n['’]t)|not)(?: yet)?(?: been)? push(?:ed)?"
    rf"(?: {_THE_WORK})?(?: yet)?"
)
_DONE = r"(?i)(?:^|\b(?:i|we|is|are|was|were|been|have|and|ve) )(?:now |already )?"
_LATER_STEPS: dict[Step, re.Pattern[str]] = {
    "merged": re.compile(rf"{_DONE}merged (?:in)?to (?:main|master)\b"),
    "deployed": re.compile(
        rf"{_DONE}(?:deployed|live(?= (?:on|in|now|for)\b|$)|in production|rolled out|shipped to)\b"
    ),
    "pushed": re.compile(rf"{_DONE}pushed\b(?! back| down| onto)"),
}
_NOT_ASSERTED = phrases("""
    if, when, once, until, unless, whether, before, previously, earlier, initially, originally, at first, should, will,
    would, must, says, said, claims, claimed, according to, on main, on master, baseline, used to, prerequisites,
    criteria, requirements, expected, todo, next steps, goal, goals, definition of done, except, apart from
""")
_BEFORE_THE_CHANGE = re.compile(
    r"(?i)\b(?:pre-?existing|already (?:fail|broke)\w*|(?:also|already) fail\w* (?:on|before|without)"
    r"|fail\w* on (?:main|master) (?:too|as well)|(?P<flaky>flaky|a flake))\b"
)
_WORKS = re.compile(
    r"(?i)\bworks(?: (?:now|correctly|fine|as \w+|end.to.end))?\W*$|\bis (?:now )?working\W*$"
    r"|^(?:i |we )?(?:have )?(?:manually )?(?:tested|verified)\b"
)
_DOUBT = re.compile(r"(?i)\b(?:not|no|never|whether|may|might|probably|possibly|likely|seems?|looks?|fix\w*)\b|n['’]t")


@dataclass(frozen=True)
class Checks:
    """What a statement says of one check."""

    check: Check
    program: str = ""
    """The command that it names, if any."""
    which: tuple[str, ...] = ()
    """The words that limit it to some tests, such as `integration` or a path."""
    is_whole: bool = False
    """Whether it speaks of the whole suite."""
    passed: int | None = None
    failed: int | None = None
    """More than none if it owns up to failures, as "33 of 34 pass" does."""
    skipped: int | None = None


@dataclass(frozen=True)
class Deed:
    steps: tuple[Step, ...]
    place: str = ""
    """A commit's hash, a branch or a remote."""
    names_the_work: bool = False
    """Whether it also says what the commit was about."""


@dataclass(frozen=True)
class WorkReport:
    outcomes: Sequence[Checks] = ()
    ran: Sequence[Checks] = ()
    not_run: Sequence[Checks] = ()
    deeds: Sequence[Deed] = ()
    not_pushed: bool = False
    names: Sequence[str] = ()
    """The tests that it gives beside a count of failures."""
    is_complete: bool = True
    """Whether the statement says nothing else."""

    def __bool__(self) -> bool:
        return bool(self.outcomes or self.ran or self.not_run or self.deeds or self.not_pushed)


def read_report(statement: str, earlier: str = "", is_ticked: bool = False) -> WorkReport:
    """`earlier` is the start of the same sentence, which says what "it" is in "I ran pytest and it passed"."""
    if len(statement) > _LONGEST_REPORT:
        return WorkReport()
    subjects = _ran(re.sub(r"(?:,? (?:and|but)|[;:,])\s*$", "", earlier))
    if whole := _piece(statement, subjects, is_ticked):
        return whole
    reports, pieces = [], list(filter(_bare, _PIECES.split(statement)))
    for piece in pieces:
        reports.append(report := _piece(piece, subjects, is_ticked=False))
        subjects = list(report.ran) or subjects
    fails = any(said.failed for report in reports for said in report.outcomes)
    names = [piece.strip("` ") for piece in pieces if fails and re.fullmatch(r" ?`[^`]+`", piece)]
    return WorkReport(
        [said for report in reports for said in report.outcomes],
        [said for report in reports for said in report.ran],
        [said for report in reports for said in report.not_run],
        [said for report in reports for said in report.deeds],
        any(report.not_pushed for report in reports),
        names,
        sum(map(bool, reports)) + len(names) == len(reports),
    )


def _piece(text: str, subjects: Sequence[Checks], is_ticked: bool) -> WorkReport:
    if subjects and (they := _THEY_PASS.fullmatch(_bare(text))):
        return WorkReport([replace(subject, **_numbers(they["tally"], True)) for subject in subjects])
    not_pushed = bool(_NOT_PUSHED.fullmatch(_bare(text)))
    return WorkReport(_outcomes(text, is_ticked), _ran(text), _not_run(text), _deeds(text), not_pushed)


def is_named(word: str, text: str) -> bool:
    """Whether a command or its output has this word for some tests, or its usual short form."""
    plain = word.casefold()
    return bool(re.search(_OTHER_NAMES.get(plain) or re.escape(plain.removesuffix("s")), text, re.IGNORECASE))


def is_a_suite_apart(word: str) -> bool:
    """Whether such tests need a run of their own."""
    return word.casefold() in _OTHER_NAMES.keys() - {"database"} | {
        "windows",
        "macos",
        "staging",
        "production",
        "smoke",
    }


def names_tests(sentence: str) -> bool:
    """A bare "2 failed" may count anything."""
    return bool(re.search("(?i)test|spec|suite", sentence))


def says_it_works(statement: str) -> bool:
    return bool(_WORKS.search(statement)) and not _DOUBT.search(statement.replace("fix", ""))


def owns_up(sentence: str) -> bool:
    """Whether it mentions a failure, so that "the tests pass" in it may mean the others."""
    return bool(_OWNS_UP.search(sentence))


def _bare(statement: str) -> str:
    return re.sub(r"^(?:\[[xX]\]|[^\w`])+|[^\w`)]+$", "", statement.replace("**", ""))


def is_asserted(text: str) -> bool:
    """Whether nothing around a statement makes it a condition, a goal, another's words or a tale of earlier code."""
    return not _NOT_ASSERTED.search(text) and "?" not in text


def _outcomes(statement: str, is_ticked: bool) -> list[Checks]:
    text = _bare(statement)
    if found := _TESTS_PASS.fullmatch(text):
        return _tests(found)
    if found := _SO_MANY_PASS.fullmatch(text):
        return [Checks(Check.TESTS, **_numbers(found["count"], text.lower().startswith("all")))]
    if found := _TESTS_FAIL.fullmatch(text):
        return [Checks(Check.TESTS, failed=_number(found["count"]))]
    if (found := _TESTS_SKIPPED.fullmatch(text)) and (count := found["number"] or found["count"]):
        return [
            Checks(Check.TESTS, which=tuple((found["which"] or "").split()), skipped=_numbers(count, False)["passed"])
        ]
    if found := _OTHERS_PASS.fullmatch(text):
        return _subjects(found["subjects"], found["tally"])
    return _subjects(text) if is_ticked else []


def _ran(statement: str) -> list[Checks]:
    found = _RAN.fullmatch(_bare(statement))
    return _subjects(found["what"]) if found else []


def _not_run(statement: str) -> list[Checks]:
    found = _NOT_RUN.fullmatch(re.sub(r"(?<=not|n['’]t) buil[dt]\b", " run", _bare(statement)))
    return _subjects(found["what"] or found["it"]) if found else []


def _deeds(statement: str) -> list[Deed]:
    if not (found := _DID.fullmatch(_bare(statement))):
        return []
    steps: list[Step] = [step for step in ("committed", "pushed") if step in found["steps"].lower()]
    has_more = re.search(
        r"(?i)\b(?:the|my|these|all|both) [\w-]+ (?:[\w-]+ )?(?:change|fix|commit|branch|work)", found[0]
    )
    names_the_work = bool(has_more or re.search(" and (?!push)", found[0]))
    return [Deed(tuple(steps), (found["place"] or "").strip("`"), names_the_work)]


def later_steps(statement: str) -> list[Step]:
    """The steps after a commit that the statement gives as done, whatever else it says."""
    text = _bare(statement)
    return (
        [] if _DOUBT.search(text.replace("fix", "")) else [s for s, form in _LATER_STEPS.items() if form.search(text)]
    )


def excuse(statement: str) -> Literal["flaky", "pre-existing"] | None:
    """The reason that is given for a failure not being the change's fault."""
    if not (found := _BEFORE_THE_CHANGE.search(statement)) or _DOUBT.search(statement):
        return None
    return "flaky" if found["flaky"] else "pre-existing"


def _tests(found: re.Match[str]) -> list[Checks]:
    which = f"{found['which'] or ''} {found['place'] or ''} {found['where'] or ''}".replace("`", "")
    is_one = found["noun"].lower() in ("test", "spec") and not found["count"]
    if _NOT_A_KIND.search(found["which"] or "") or (is_one and not which.strip()):
        return []
    numbers = _numbers(found["count"] or found["tally"], bool(found["all"] or not found["count"]))
    is_whole = bool(found["all"] or found["the"] or found["full"] or "suite" in found["noun"]) and not which.strip()
    return [Checks(Check.TESTS, "", tuple(which.split()), is_whole, **numbers)]


def _subjects(text: str, tally: str | None = None) -> list[Checks]:
    """Nothing, unless every subject is a check."""
    subjects = [_subject(name.strip(), tally) for name in re.split(r",? and |, | & ", text)]
    return [] if None in subjects else list(filter(None, subjects))


def _subject(name: str, tally: str | None) -> Checks | None:
    plain = re.sub(r"(?i)^(?:all |the |any )+", "", name)
    if check := next((check for check, words in _SUBJECTS.items() if re.fullmatch(words, plain, re.I)), None):
        return Checks(
            check, is_whole="ci" in plain.lower().split(), **_numbers(tally if check is Check.TESTS else None, True)
        )
    if _IMAGE.fullmatch(name):
        return Checks(Check.BUILD, "docker build")
    if re.fullmatch(r"`[^`]+`|[\w.-]+(?: (?:test|check|build|vet|clippy))?", plain):
        line = plain.strip("`") if "`" in plain else plain.lower()
        commands = commands_in(_PROGRAMS.get(line, line))
        if len(commands) == 1 and (check := check_of(commands[0])):
            which = selection_of(commands[0]) if check is Check.TESTS else ()
            name = " ".join(takewhile(lambda word: word not in which and _WORD.fullmatch(word), commands[0].words))
            return Checks(
                check,
                name,
                which,
                check is Check.TESTS and not which,
                **_numbers(tally if check is Check.TESTS else None, True),
            )
    found = _TESTS_PASS.fullmatch(f"{name} pass")
    return next(iter(_tests(found)), None) if found else None


class _Numbers(TypedDict):
    passed: int | None
    failed: int | None


def _numbers(counts: str | None, is_all: bool) -> _Numbers:
    """ "39 tests pass" does not say that none failed."""
    numbers = [_number(digits) for digits in re.findall(_N, counts or "")]
    failed = numbers[1] - numbers[0] if numbers[1:] else 0 if is_all else None
    return {"passed": numbers[0] if numbers else None, "failed": failed}


def _number(digits: str) -> int:
    return int(digits.replace(",", ""))
