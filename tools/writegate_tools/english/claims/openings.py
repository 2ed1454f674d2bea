"""The words that come before a clause proper: connectives, section labels and conditions."""

import re

from writegate_tools.text.words import any_of

_CONNECTIVE = any_of("""
    however, unfortunately, fortunately, sadly, alternatively, additionally, meanwhile, otherwise, separately, finally,
    also, so, and, but, then, in addition, in that case, for the record, for context, for reference, by the way, btw,
    please note that, note that, please be aware that, keep in mind that, i can confirm that, i can confirm,
    we can confirm that
""")
_LABEL = any_of("""
    summary, status, update, note, notes, side note, context, details, impact, result, results, finding, findings,
    tl;dr, fyi, heads up, heads-up, good news, bad news, triage, background, current state, status update, quick update,
    evidence, next, first, nit, question, yes
""")
_ATTRIBUTION = r"(?:based on|according to|going by) (?:the|your|these|this) (?:\w+ )?(?:passages?|sources?|context),"
_COMMIT_TYPE = r"(?:feat|fix|chore|docs|refactor|test|perf|build|ci)(?:\([^)]{0,40}\))?!?:(?= (?-i:[a-z]))"
_LEAD = re.compile(
    rf"(?:(?:(?:next|first|now)(?= (?:i|we)(?:'ll| will))"
    rf"|(?!so (?:far|is|are|do|does|did|was|were|has|have)\b){_CONNECTIVE},?"
    rf"|{_LABEL}[*_]*[:,][*_]*|{_ATTRIBUTION}|@[\w-]+[,:]|(?-i:{_COMMIT_TYPE})) +){{0,4}}",
    re.IGNORECASE,
)
_MARKS = re.compile(r"[^\w`\"“#@$€£<>~+./-]*")
_CONDITION = re.compile(
    r"(?:if|when|once|before|after|to|for|in|on|unless|until|from|as soon as|should you)\b"
    r".{1,200}?, (?!such as|or )",
    re.IGNORECASE,
)


def without_connectives(text: str) -> str:
    """The text from where the clause starts, unless nothing would be left."""
    lead = _LEAD.match(text)
    return (text[lead.end() :] if lead else text) or text


def without_lead(text: str) -> str:
    """The same, without emphasis or emoji either."""
    marks = _MARKS.match(text)
    return without_connectives(text[marks.end() if marks else 0 :].lstrip("_"))


def without_condition(text: str) -> str:
    condition = _CONDITION.match(text)
    return without_lead(text[condition.end() :]) if condition else text
