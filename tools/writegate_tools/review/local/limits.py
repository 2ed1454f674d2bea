"""The kinds of statement on which the local model is not reliable. They are `unverified` whatever it would answer."""

import re

from writegate_tools.english.matching import Match
from writegate_tools.review.local.signals import in_no_source
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name
from writegate_tools.text.words import FUNCTION_WORDS, table

BETTER_REVIEWER = "a language model reads more than the local reviewer, and `writegate install` sets one up"
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024fµ]")
_OTHER_LANGUAGES = table("""
    der das und ist nicht wurde sind mit auf le les est une des pas sont avec été el los las una está fue con por que
    não foi uma het een niet zijn il della non è sono nie się został została
""")


def is_english(wording: str) -> bool:
    letters = sum(character.isalpha() for character in wording)
    said = [word.lower() for word in re.findall(r"[^\W\d_][\w-]*", wording)]
    foreign, english = (sum(word in known for word in said) for known in (_OTHER_LANGUAGES, FUNCTION_WORDS))
    return 4 * len(_OTHER_SCRIPT.findall(wording)) <= letters and foreign <= english


def lacking(match: Match) -> str:
    """The claim's words that no source has, each whole as it was written."""
    statement, needs = match.claim.statement, match.needs
    absent = [] if needs.negated else sorted(in_no_source(match), key=lambda need: need.value is None)
    whole = [need.text.strip("`") for need in absent if need.value or re.search(rf"\b{need.text}\b", statement)]
    return f" (none has {', '.join(f'`{word}`' for word in whole[:3])})" if whole else ""


def beyond_the_model(match: Match) -> str | None:
    needs = match.needs
    if not needs.negated:
        novel = [n for n in in_no_source(match) if isinstance(n.value, Name | Quantity) and not n.is_small]
        if novel:
            return f"the local reviewer did not find `{novel[0].text.strip('`')}` in the sources"
        if needs.all and len(match.unmet) == len(needs.all):
            return "the local reviewer found nothing on this in the sources"
    elif not (match.silent or any(hit.met or hit.asked for hit in match.covering)) or 3 * len(
        in_no_source(match)
    ) > 2 * len(needs.all):
        return "the sources say next to nothing on this, and their silence does not show that it is not so"
    return None
