"""A pass that is mentioned among other words. It is read too loosely to be confirmed, and can only be doubted."""

import re
from dataclasses import replace

from writegate_tools.english.check_claims import COMMAND, NO_FAULTS, Checks, in_digits, is_a_suite_apart, subjects_in
from writegate_tools.text.words import phrases
from writegate_tools.work.runners import Check

_LONGEST = 400
_ENDS = r"(?=\W*$|[,;:)]| [(—–-]| (?:and|with|without|on|in|for|after|across|now|again|locally|under|at|too|so)\b)"
_WENT_WELL = re.compile(
    r"(?i)(?:[,:]? (?:all|are|is|now|still|was|were|have|has|and|also|fully|ran|runs?|scan|completed?|finished|with"
    r"|every one|each one|they|it|c[ao]mes? back|shows?|reports?|reported|finds?|found|(?P<count>\d+)))*:? "
    r"(?:pass(?:es|ed|ing)?\b(?! [a-z]+ (?:to|as|into)\b| `| through| an? | the | to | into )"
    rf"|(?:green|clean(?:ly)?|succeed(?:s|ed)?|(?:build )?successful(?:ly)?){_ENDS}|{NO_FAULTS}|(?:no|zero) warnings)"
)
_BUILDS = re.compile(rf"(?i)(?<=\w )(?:compiles|(?<=[^s] )builds(?= \w))(?: fine| cleanly| successfully)?{_ENDS}")
_EVERYWHERE = r" (?:in|across|of|for) (?:the|this|all) (?:whole |entire )?(?:solution|workspace|repo\w*|project|suite)"
_TESTS = re.compile(
    r"(?i)(?:\b(?P<all>all|every|full|whole|entire) (?:the |of the )?)?(?:(?<![\w/.#-])(?P<count>\d+) )?(?:existing )?"
    r"(?P<which>(?<![\w-])(?:[\w-]+ ){1,2}?)??\b(?:tests|(?<=every )test|test (?:suite|run)|suite|specs|e2e(?: run)?)"
    rf"(?:{_EVERYWHERE})?$"
)
_NONE_FAILED = re.compile(r"(?i)\bno (?:test failures|failing tests|tests? (?:failed|fails?|are failing))\b")
_NOT_MEANT = phrases("""
    make, makes, making, get, ensure, ensures, to, let, lets, check that, checks that, until, not, no, none, some, most,
    only, other, remaining, never, half, rest, add, adds
""")


def implied_pass(statement: str) -> Checks | None:
    text = in_digits(statement[:_LONGEST].replace("**", ""))
    found = [(match, _subject(text[: match.start()], match["count"])) for match in _WENT_WELL.finditer(text)]
    found += [(match, Checks(Check.BUILD)) for match in _BUILDS.finditer(text)]
    found += [(match, Checks(Check.TESTS)) for match in _NONE_FAILED.finditer(text)]
    for match, said in found:
        before = re.split(r"[:;] |, (?:and|so) ", text[: match.start()])[-1]
        if said and not _NOT_MEANT.search(before) and not re.search(r"n['’]t|\d%?(?: of |/)", before):
            is_whole = said.is_whole or bool(re.match(_EVERYWHERE, text[match.end() :]))
            # "39 tests passed" does not say that none failed.
            return replace(said, is_whole=is_whole, failed=0 if is_whole or said.passed is None else None)
    return None


def _subject(before: str, count: str | None) -> Checks | None:
    """The check that these words end with."""
    if tests := _TESTS.search(before):
        apart = tuple(word for word in before.split()[-3:] if is_a_suite_apart(word))
        number = count or tests["count"]
        is_whole = bool(tests["all"] and not tests["which"] and not apart)
        return Checks(Check.TESTS, "", apart, is_whole, int(number) if number else None)
    words = before.split(" ")[-6:]
    if words[-1] == "CI" or words[-2:] == ["CI", "checks"]:
        return Checks(Check.CI, is_whole=True)
    endings = (" ".join(words[at:]) for at in range(len(words)))
    names = (name for name in endings if re.fullmatch(rf"(?i:{COMMAND}|type.checks?)", name) and name != "checks")
    named = (said for name in names for said in subjects_in(name) if said.program or said.check is not Check.TESTS)
    return next(named, None)


def says_no_warnings(statement: str) -> bool:
    return bool(re.search(r"(?i)\b(?:no|zero|0|without(?: any)?) (?:errors or )?warnings", statement))
