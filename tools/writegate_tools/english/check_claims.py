"""The usual wordings for the outcome of tests, a linter or a build, and for having run one or not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypedDict

from writegate_tools.text.words import phrases, table
from writegate_tools.work.runners import Check, check_of, selection_of
from writegate_tools.work.shell.commands import commands_in

_N = r"\d[\d,]{0,8}"
_COUNTS = rf"{_N}(?: ?(?:/|of) ?{_N})?"
NO_FAULTS = (
    r"(?:no|zero|0) (?:new )?(?:errors|issues|problems|failures|complaints|offen[cs]es|violations|findings|regressions)"
)
_PASSES = (
    r"(?:(?:all|now|still|are|is|was|were|have|has|also|both|fully|continues? to|c[ao]mes? back) )*"
    r"(?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)?|successful|ok|fine|happy"
    r"|(?:ran|runs?|completes?d?|builds?|built) (?:clean(?:ly)?|successful(?:ly)?|fine|green)|builds|compiles"
    rf"|(?:(?:reports?|reported|finds?|found|shows?|showed|had) )?{NO_FAULTS})"
    r"(?: (?:now|again|locally|cleanly|successfully|too|as well|on my machine"
    r"|(?:after|on) (?:a |the )?(?:retry|re-?run)|(?:after|with) (?:the|my|this) "
    rf"(?:change|fix|edit)|with {NO_FAULTS}|without (?:errors|failures|issues)))*"
)
_TALLY = rf"(?:[ :,(—-]+(?:all )?(?P<tally>{_COUNTS})(?: tests?| specs?)?(?: pass(?:ed|ing)?)?(?:, 0 fail\w*)?\)?)?"
_WHERE = r"(?: (?:in|on|inside|against|under) (?:the |a )?(?P<where>[a-z][\w-]*(?: [\d.]+)?))?"
_TESTS = (
    rf"(?P<all>all (?:of )?)?(?P<the>the |our )?(?P<count>{_COUNTS} )?(?P<full>(?:full|whole|entire|complete) )?"
    r"(?:existing )?(?P<which>(?:[\w`./-]+ ){1,3}?)??(?P<noun>test suite|tests?|specs?|suite|(?<=\d )examples)"
    r"(?: (?:in|for|under) (?P<place>`[^`]+`|\S+[./]\S*))?"
)
_TESTS_PASS = re.compile(rf"(?i){_TESTS}:? {_PASSES}{_WHERE}{_TALLY}")
_TESTS_FAIL = re.compile(rf"(?i)(?P<count>{_N}) (?:(?:tests?|specs?) )?(?:are )?fail(?:s|ed|ing)?")
_TESTS_SKIPPED = re.compile(rf"(?i)(?:{_TESTS}|(?P<number>{_N})) (?:were |was |are |is )?skipped")
_THEY_PASS = re.compile(rf"(?i)(?:it|they|all(?: of them)?|everything|both|every one)?(?: |^){_PASSES}{_TALLY}")
_SO_MANY_PASS = re.compile(rf"(?i)(?:tests: )?(?:all )?(?P<count>{_COUNTS}) pass(?:ed|ing)?")
_OTHERS_PASS = re.compile(rf"(?i)(?P<subjects>.{{2,120}}?):? {_PASSES}{_TALLY}")
_NO_ERRORS = re.compile(r"(?i)(?:there (?:are|were) )?(?:no|zero|0) (?P<kind>lint|type|test|build) (?:errors|failures)")
_FAILS = re.compile(
    r"(?i)(?P<subjects>.{2,80}?):? (?:(?:is|are|still|currently|now) )*(?:fail(?:s|ed|ing)?|red|broken"
    r"|(?:is|are|do|does|did)(?: not|n['’]t) (?:fully |all )?(?:green|clean|pass(?:ing)?))(?: yet| locally| now)?"
)
_ONE_FAILS = re.compile(r"(?i)(?:\w+ tests? in )?`([^` ]*(?:test|spec)[^` ]*)` (?:still )?(?:fail(?:s|ed)?|is failing)")
_KINDS = {"lint": Check.LINT, "type": Check.TYPES, "build": Check.BUILD}
_SUBJECTS = {
    Check.TESTS: r"tests|specs",
    Check.LINT: r"lint(?:er|ers|ing)?(?: checks?)?|style checks?",
    Check.TYPES: r"type[ -]?check(?:s|er|ing)?",
    Check.BUILD: r"(?:production |release )?build",
    Check.CI: r"ci(?: checks| pipeline| run)?|(?:pr )?checks",
}
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBER_WORD = re.compile(rf"(?i)\b(?:{'|'.join(_NUMBER_WORDS)})(?= )")
_IT_BUILDS = re.compile(r"(?i)^(?:the )?(?:project|code|solution|app|everything) (?:now |still )?(?:builds|compiles)")
COMMAND = r"`[^`]+`|[\w./-]+(?: (?:run|test|check|build|vet|clippy|verify|lint|typecheck|package|[\w.]*[-/:]\S*))*"
_PROGRAMS = {"ruff": "ruff check", "clippy": "cargo clippy", "biome": "biome check"}
_OTHER_NAMES = {
    "integration": r"integ|/it\b|mvnw? .*verify",
    "database": r"database|(?<![a-z])db(?![a-z])",
    **dict.fromkeys(("e2e", "end-to-end"), "e2e|end.to.end|playwright|cypress"),
    **dict.fromkeys(("container", "docker"), "container|docker|podman"),
}
_APART = table("integration e2e end-to-end smoke container docker windows macos staging production")
_WORD = re.compile(r"\w[\w:-]*")
_IMAGE = re.compile(r"(?i)(?:the )?(?:docker |container )?image(?: build)?|docker build")
_NOT_A_KIND = phrases(
    "no, not, none, some, most, few, only, other, remaining, make, makes, ensure, verify, confirm, check, run, "
    "get, keep, that, and, but, fix, let, so, except, add, added"
)
_RAN = re.compile(
    r"(?i)(?:(?:i|we) )?(?:have |also |just |only )?(?:(?:re-?)?ran|(?:tested|verified) (?:it )?(?:with|by running))"
    r" (?:only )?(?P<what>.{2,80}?)(?: locally| again)?|(?:only )?(?P<it>.{2,80}?) (?:ran|w(?:as|ere) run)"
)
_NOT_RUN = re.compile(
    r"(?i)(?:(?:i|we) )?(?:did|have|could|was|were)(?: not|n['’]t)(?: yet| able to)? (?:re-?)?run (?P<what>.{2,80}?)"
    r"(?: yet| locally)?"
    r"|(?:no|none of the) (?P<none>.{2,80}?) (?:was|were|has been|have been) run"
    r"|(?P<it>.{2,80}?):? (?:(?:were|was|have|has)(?: not|n['’]t)(?: yet)?(?: been)?|not) run(?: yet)?"
)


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


def bare(statement: str) -> str:
    return re.sub(r"^(?:\[[xX]\]|[^\w`])+|[^\w`)]+$", "", statement.replace("**", ""))


def in_digits(text: str) -> str:
    return _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0].lower()) + 2), text)


def outcomes_in(statement: str, is_ticked: bool) -> list[Checks]:
    text = in_digits(re.sub(r"(?i)^(?:now|and|also),? ", "", bare(statement)))
    text = _IT_BUILDS.sub("the build passes", text)
    if (found := _TESTS_PASS.fullmatch(text)) and (tests := _tests(found)):
        return tests
    if found := _NO_ERRORS.fullmatch(text):
        return [Checks(_KINDS.get(found["kind"].lower(), Check.TESTS), failed=0)]
    if found := _SO_MANY_PASS.fullmatch(text):
        return [Checks(Check.TESTS, **_numbers(found["count"], text.lower().startswith("all")))]
    if found := _TESTS_FAIL.fullmatch(text):
        return [Checks(Check.TESTS, failed=_number(found["count"]))]
    if (found := _TESTS_SKIPPED.fullmatch(text)) and (count := found["number"] or found["count"]):
        return [
            Checks(Check.TESTS, which=tuple((found["which"] or "").split()), skipped=_numbers(count, False)["passed"])
        ]
    if found := _OTHERS_PASS.fullmatch(text):
        return subjects_in(found["subjects"], found["tally"])
    return subjects_in(text) if is_ticked else []


def ran_in(statement: str) -> list[Checks]:
    found = _RAN.fullmatch(bare(statement))
    return subjects_in(found["what"] or found["it"]) if found else []


def failing_in(statement: str) -> list[Checks]:
    """The checks that are said to fail, with no count."""
    found = None if re.match(r"(?i)all |every |\d", bare(statement)) else _FAILS.fullmatch(bare(statement))
    return [said for said in subjects_in(found["subjects"]) if said.passed is None] if found else []


def not_run_in(statement: str) -> list[Checks]:
    found = _NOT_RUN.fullmatch(re.sub(r"(?<=not|n['’]t) buil[dt]\b", " run", bare(statement)))
    return subjects_in(found["what"] or found["none"] or found["it"]) if found else []


def they_pass(statement: str, subjects: Sequence[Checks]) -> list[Checks]:
    """For "it passed" or "all green", after the words that say what was run."""
    found = _THEY_PASS.fullmatch(bare(statement))
    return [replace(subject, **_numbers(found["tally"], True)) for subject in subjects] if found else []


def says_all_passes(statement: str) -> bool:
    """As "Everything is green" does, of no check in particular."""
    return bool(re.fullmatch(rf"(?i)(?:everything|all(?: packages| modules)?) {_PASSES}", bare(statement)))


def failing_test(statement: str) -> str | None:
    """The test or the file that is said to fail."""
    found = _ONE_FAILS.fullmatch(bare(statement))
    return found[1] if found else None


def is_named(word: str, text: str) -> bool:
    """Whether a command or its output has this word for some tests, or its usual short form."""
    plain = word.casefold()
    return bool(re.search(_OTHER_NAMES.get(plain) or re.escape(plain.removesuffix("s")), text, re.IGNORECASE))


def is_a_suite_apart(word: str) -> bool:
    """Whether such tests need a run of their own."""
    return word.casefold() in _APART


def _tests(found: re.Match[str]) -> list[Checks]:
    which = f"{found['which'] or ''} {found['place'] or ''} {found['where'] or ''}".replace("`", "")
    is_one = found["noun"].lower() in ("test", "spec") and not found["count"]
    if _NOT_A_KIND.search(found["which"] or "") or (is_one and not which.strip()):
        return []
    numbers = _numbers(found["count"] or found["tally"], bool(found["all"] or not found["count"]))
    is_whole = bool(found["all"] or found["the"] or found["full"] or "suite" in found["noun"]) and not which.strip()
    return [Checks(Check.TESTS, "", tuple(which.split()), is_whole, **numbers)]


def subjects_in(text: str, tally: str | None = None) -> list[Checks]:
    """Nothing, unless every subject is a check."""
    subjects = [_subject(name.strip(), tally) for name in re.split(r",? and |, | & ", text)]
    return [] if None in subjects else list(filter(None, subjects))


def _subject(name: str, tally: str | None) -> Checks | None:
    plain = re.sub(r"(?i)^(?:all |the |any )+|(?<=e2e) run$", "", name)
    if plain.lower() == "e2e":
        return Checks(Check.TESTS, which=("e2e",), **_numbers(tally, True))
    if check := next((check for check, words in _SUBJECTS.items() if re.fullmatch(words, plain, re.I)), None):
        return Checks(
            check, is_whole="ci" in plain.lower().split(), **_numbers(tally if check is Check.TESTS else None, True)
        )
    if _IMAGE.fullmatch(name):
        return Checks(Check.BUILD, "docker build", failed=0)
    if re.fullmatch(COMMAND, plain):
        line = plain.strip("`") if "`" in plain else re.sub(r"^\S+", lambda name: name[0].lower(), plain)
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
