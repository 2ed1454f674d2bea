"""Steps: plans, proposals and instructions. Words that could be either a step or a report are read as a report."""

import re

from writegate_tools.english.claims.openings import without_condition, without_lead
from writegate_tools.english.claims.verbs import (
    BASE_VERBS,
    first_verb,
    is_also_a_noun,
    is_past,
    opening_words,
    reports_status,
    tokens,
)
from writegate_tools.text.words import FRAMING_WORDS, FUNCTION_WORDS, any_of, phrases, table

STEP_HEADING = phrases("next steps, next, todo, to do, plan, follow-up, follow-ups, action items, how to test, steps")
_PROPOSAL = phrases("""
    i suggest, we suggest, suggest, i recommend, we recommend, recommend, i propose, we propose, we should, you should,
    someone should, i should, we could, i could, you could, we need to, you need to, you'll need, you will need,
    i need to, i need you, i need your, i'd, i would, we'd, we would, let's, let us, let me, please, consider, i will,
    i'll, we will, we'll, i plan to, we plan to, i'm going to, i am going to, we are going to, we're going to,
    i intend to, the plan is, it's worth, it is worth, it would be, it may be worth, it might be worth, might be worth,
    you may need, you might need, you may want, you might want, we may want, we might want, i can, we can proceed,
    will update, will follow up, will report, will post
""")
_PROPOSAL_LABEL = re.compile(
    r"(?:(?:the|my|our|one) )?"
    + any_of("""
        suggestion, suggested fix, suggested next step, recommendation, proposal, proposed fix, next step, next steps,
        todo, action item, plan
    """)
    + r"(?::(?! \d)| is to\b| would be\b)|worth (?:\w+ing|a)\b",
    re.IGNORECASE,
)
# What turns a proposal's opening words into a report: "we could not connect", "I can see 3 errors".
_REPORTS = re.compile(r"['’]t\b| (?:not|no longer|only|already|have \w+ed|\w+[^e]ed)\b", re.IGNORECASE)
_OBSERVES = re.compile(r"(?:i|we) (?:can|could) (?:\w+ly |also |still |now )?(?:see|reproduce|reach|connect)\b", re.I)
_DECLARES = re.compile(r"(?i)consider (?:this|it|that) (?:\w+ed|done)\W*$")
_OBJECT_STARTS = table("the a an it them this that these those all any each every your our its sure")
_PARTICLES = table("up out off down back")
_TAKES_A_CLAUSE = table("confirm ensure verify")
_BEFORE_A_VERB = table("also then just only now first finally please")
_LEADS_TO_A_TARGET = table("to by with from for using on")
_NEVER_VERBS = table("""
    all both only half since after before during over under between within without across above below behind through
    until unless once because although though today yesterday tonight not even despite like inside outside against among
    beyond near upon maybe perhaps twice throughout given neither nor except off out up down otherwise
""")
_TO_THE_READER = table("run rerun see try review note remember ping look consider wait merge feel")
CHANGE_VERBS = table("""
    add allow avoid back build bump change clean convert correct create cut declare decrease delete deprecate disable
    document downgrade drop enable expose extend extract fix handle implement improve increase introduce keep limit log
    lower make migrate move pin prevent push raise reduce refactor reject remove rename replace retry return revert
    rewrite send set simplify skip split start stop store support switch update upgrade use validate wrap
""")


def is_step(masked: str, imperative: bool = True) -> bool:
    opening = without_lead(masked.replace("*", "").replace("`", "X"))
    return not _DECLARES.match(opening) and any(
        _proposes(text) or (imperative and imperative_verb(text)) for text in (opening, without_condition(opening))
    )


def describes_change(masked: str) -> bool:
    """Whether an imperative reads as a change that was made. Only a few verbs there speak to the reader."""
    verb = imperative_verb(re.sub(r"^[a-z][\w/-]*: ", "", masked))
    return verb is not None and verb not in _TO_THE_READER


def _proposes(text: str) -> bool:
    proposal = _PROPOSAL.match(text)
    if proposal is None:
        return bool(_PROPOSAL_LABEL.match(text))
    # "We'd lost rows" is short for "had".
    if proposal[0].endswith("d") and is_past("".join(tokens(text[proposal.end() :])[:1])):
        return False
    advises = proposal[0].lower().endswith(("should", "will", "ll", "please", "let's", "would"))
    return advises or not (_REPORTS.match(text, proposal.end()) or _OBSERVES.match(text))


def imperative_verb(masked: str) -> str | None:
    words = tokens(opening_words(masked.replace("`", "X")))
    following = tokens(masked[:300])[1:]
    if words[:1] and words[0] in _BEFORE_A_VERB:
        words, following = words[1:], following[1:]
    if not words or not following or re.match(r"\W*[\w-]+( \w+)?:", masked):
        return None
    verb = words[0]
    if words[:2] == ["do", "not"] or verb in ("don't", "never", "always"):
        return None if is_past(following[0]) or following[0].endswith("ing") else verb
    known = verb.replace("re-", "re") in BASE_VERBS
    if known and (verb in _TAKES_A_CLAUSE or following[0] in _OBJECT_STARTS):
        return verb
    if _reads_as_report(words) or following[:2] == ["reports", "that"]:
        return None
    article = "".join(following[1:2]) if following[0] in _PARTICLES else following[0]
    # An unknown first word is a verb too if an article follows it, as in "Requeue the jobs".
    return verb if known or (article in ("the", "a", "an", "your") and _may_be_verb(verb)) else None


def _reads_as_report(words: list[str]) -> bool:
    """True of "Merge to main failed", "Build green" and "Load average 14"."""
    first, *rest = words
    # In "Raise reserved concurrency" the participle is an adjective.
    if first in BASE_VERBS and not is_also_a_noun(first) and len(rest) > 1 and rest[0].endswith("ed"):
        rest = rest if rest[1] in FUNCTION_WORDS | _NEVER_VERBS else rest[1:]
    if first_verb(" ".join(["it", *rest])) or rest[:2] == ["and", "not"]:
        return True
    if not is_also_a_noun(first):
        said = rest[1:] if rest[:1] and rest[0] in _PARTICLES else rest
        return first in BASE_VERBS and len(said) == 1 and reports_status(" ".join([first, *said]))
    measured = any(word[:1].isdigit() for word in rest[:3]) and not _LEADS_TO_A_TARGET & set(rest)
    return measured or rest[:1] == ["of"] or reports_status(" ".join(words))


def _may_be_verb(word: str) -> bool:
    inflected = word.endswith(("s", "ly", "ing")) or is_past(word)
    return (
        word.isalpha()
        and word.strip("x") != ""
        and not inflected
        and word not in FUNCTION_WORDS | FRAMING_WORDS | _NEVER_VERBS
    )
