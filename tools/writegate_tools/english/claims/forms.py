"""The forms that make no claim: questions, courtesies, opinions, doubts, pointers and trailers.

A form is recognised by the whole clause, never by one word in it. `embedded.py` finds the facts inside one.
"""

import re

from writegate_tools.english.claims.kinds import CAUSE
from writegate_tools.english.claims.openings import without_condition, without_lead
from writegate_tools.english.claims.verbs import first_verb, is_clause, opening_words, tokens
from writegate_tools.text.words import any_of, phrases, table

LONGEST_FORM = 600
_COURTESY = phrases("""
    hi, hello, hey, dear, good morning, good afternoon, good evening, thanks, thank you, many thanks, cheers, regards,
    best regards, kind regards, best, sincerely, sorry, apologies, my apologies, you're right, you are right,
    i apologize, i apologise, i'm sorry, i am sorry, we're sorry, we are sorry, we apologize, we apologise,
    you're welcome, you are welcome, welcome, congrats, congratulations, cc, good luck, got it,
    understood, noted, sure, certainly, of course, ok, okay, great, perfect, on it, will do, no problem, no worries,
    no rush, i appreciate, we appreciate, i understand, heads up, heads-up, fyi, good news, bad news, lgtm, nice,
    nice work, nice catch, good catch, great work, good work, good point, good question, great question, well done,
    agreed, 谢谢, 你好, 您好, спасибо, привет, здравствуйте
""")
_ADDRESS = table("all team everyone folks there both again so very much a lot and you in advance anyway 大家 всем")
_COMPLEMENT = re.compile(r" (?:(?:so much |again )?(?:for|about|on)|to hear|that|this|your|you|how|the)\b", re.I)
_OFFER = phrases("""
    let me know, let us know, feel free, happy to, glad to, i'm happy to, i'd be happy to, i am happy to, i can help,
    i can assist, i'm here to, ping me, reach out, don't hesitate, do not hesitate, shout if, please confirm,
    please provide, please let, please specify, please feel free, just let me know, bear with, stay tuned, hope, i hope,
    we hope
""")
_FAREWELL = re.compile(r"have an? (?:[a-z]+ ){1,4}(?:day|night|evening|weekend|shift|one)\b\D{0,12}$", re.I)
_VERDICT = phrases("looks good, looks fine, looks great, looks reasonable, sounds good, makes sense, no objections")
_UNDER_REVIEW = table("this that it the overall all everything change changes pr diff patch approach plan code idea")
_TASTE = phrases("i like, i love, i prefer, i'd prefer, i'd rather, i agree, i disagree, no objection")
_STANCE = phrases("in my opinion, in my view, imo, imho, to me, personally, i feel, i think")
_JUDGEMENT = phrases("""
    better, worse, cleaner, clearer, simpler, nicer, neater, elegant, ugly, readable, confusing, reasonable, overkill,
    worthwhile, good idea, bad idea, right call, right approach, easier to read, hard to read, hard to follow
""")
_NOT_DONE = any_of("""
    could not, couldn't, cannot, can't, unable to, not able to, not been able to, haven't been able to, wasn't able to,
    weren't able to, have not, haven't, did not, didn't, do not, don't, not, not yet, yet to, no way to
""")
_FINDING_OUT = any_of("""
    verify, verified, confirm, confirmed, know, tell, check, checked, determine, determined, say, establish,
    established, test, tested, reproduce, reproduced, look, looked, investigate, investigated, measured, ruled out,
    rule out, re-checked, rechecked, re-check, have access, have enough, have that information, have information,
    benchmark, benchmarked, profiled, tried, reviewed, validated, answer, sure, certain, run, ran, re-run, rerun,
    try, review, validate, measure, get to, build, built, opened
""")
_TRIED = any_of("tested, benchmarked, measured, tried")
_AUTHOR = r"(?:i|we)(?:['’](?:m|re|ve))? (?:(?:am|are|was|were|have|still|also|really|just) ){0,2}"
_DOUBT = re.compile(
    rf"(?!(?:do not|don['’]t) (?!know|have))(?:{_AUTHOR})?{_NOT_DONE} (?:\w+ly |yet )?{_FINDING_OUT}"
    rf"|(?:{_AUTHOR})?(?:unsure|no idea)\b"
    r"|(?:this|that|it)(?: is|['’]s| has| remains) (?:still )?"
    r"(?:unclear|not (?:yet )?(?:clear|known|been (?:verified|confirmed|checked)))"
    r"|(?:whether|why|how|what)\b.{1,200} (?:is|remains) (?:still )?(?:unclear|unknown|not (?:yet )?(?:clear|known))"
    rf"|(?:[\w`-]+ ){{0,5}}(?:was|were|has|have)(?: not|n['’]t)(?: yet)?(?: been)? {_TRIED}(?: yet| locally)?\W*$"
    r"|(?:(?:this|that|it) is )?untested\W*$"
    r"|the (?:sources?|passages?|context) (?:do|does)(?: not|n['’]t) (?:\w+ly )?(?:mention|say|specify|state|cover)"
    r"|我?们?(?:无法确认|无法验证|不知道)|(?:я )?не (?:знаю|смог проверить|удалось проверить)",
    re.IGNORECASE,
)
# "I did not run into errors" reports what was found.
_UNCOVERS = phrases("run into, ran into, run out, ran out")
_POINTER = phrases("""
    here is, here's, here are, below is, below are, see below, see above, details below, here they are, the details are,
    worth knowing, a few notes, an update on, a quick update, quick update, a question, one question, two questions,
    a few questions, the steps are, as follows
""")
_TRAILER = re.compile(
    r"(?i)(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?: also)?|relate[sd] to|part of):? "
    r"(?:(?:[\w./-]*#\d+|[A-Z]+-\d+|X{8,}\b)(?:,| and)? ?)+\.?$|change-id: \w+$"
)
_INVERTED = (
    r"(?:is|are|was|were|do|does|did|can|could|would|should|shall|will|has|have|may|won)(?:n?['’]t)?\b(?! not\b)"
)
_ASKING = re.compile(rf"{_INVERTED}|(?:who|what|which|why|how|any|anyone)\b|(?:when|where) {_INVERTED}", re.IGNORECASE)


def exempt_form(masked: str) -> str | None:
    """Why a clause is not a claim, going by its form alone."""
    if len(masked) > LONGEST_FORM:
        return None
    text = masked.strip(" \t\r\n*_")
    opening = without_lead(text)
    main = without_condition(opening)
    if _TRAILER.match(text):
        return "trailer"
    if _DOUBT.match(opening) and not _UNCOVERS.search(opening):
        return "doubt"
    if is_question(text):
        return "question"
    if _is_offer(opening) or _is_offer(main) or _is_courtesy(opening):
        return "courtesy"
    if _is_opinion(opening):
        return "opinion"
    return "pointer" if _POINTER.match(opening) or _POINTER.match(main) else None


def is_question(masked: str) -> bool:
    """A statement with a question mark after its tag, as in "It lost data, right?", is still a statement."""
    if not masked.rstrip(')"”*_! ').endswith(("?", "？")):
        return False
    return opens_question(masked) or not (re.search(r"[,;:—] |，", masked) or is_clause(masked))


def opens_question(masked: str) -> bool:
    return bool(_ASKING.match(without_condition(without_lead(masked))))


def is_address(text: str) -> bool:
    """Whether the words only name who is spoken to."""
    words = re.findall(r"[@\w][\w.'’-]*", text)
    names = all(word.lower().rstrip(".") in _ADDRESS or word[0] == "@" or word.istitle() for word in words)
    return names and len(words) <= 4 and not is_clause(text.strip(", ")) and not first_verb(text)


def _is_offer(opening: str) -> bool:
    if _FAREWELL.match(opening):
        return True
    unpunctuated = opening.lower().startswith("if you") and "," not in opening
    return bool(_OFFER.search(opening) if unpunctuated else _OFFER.match(opening))


def _is_courtesy(opening: str) -> bool:
    courtesy = _COURTESY.match(opening)
    if not courtesy:
        return False
    rest = opening[courtesy.end() :]
    if _COMPLEMENT.match(rest):
        return not is_clause(rest) or rest.startswith((" you", " for", " how", " that", " to hear"))
    return is_address(rest) or _is_courtesy(rest.lstrip(" ,!"))


def _is_opinion(opening: str) -> bool:
    if verdict := _VERDICT.search(opening):
        subject, rest = tokens(opening[: verdict.start()]), opening[verdict.end() :]
        personal = rest.startswith(" to me") and len(subject) <= 4
        return (personal or set(subject) <= _UNDER_REVIEW) and len(tokens(rest)) <= 3 and not is_clause(rest)
    if taste := _TASTE.match(opening):
        return not is_clause(opening_words(opening[taste.end() :].strip())) and not re.search(r"\d%|\d ?m?s\b", opening)
    measured = re.search(r"\d", opening) or CAUSE.search(opening)
    return bool(_STANCE.search(opening) and _JUDGEMENT.search(opening)) and not measured
