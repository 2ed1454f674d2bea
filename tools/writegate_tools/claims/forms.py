"""Sentences whose form changes what they claim: guesses, steps, questions, courtesies."""

import re

from writegate_tools.claims.verbs import ADVERBS, BASE_VERBS, first_verb, is_past, tokens
from writegate_tools.language.words import FRAMING_WORDS, FUNCTION_WORDS, any_of, content_stems, phrases, table

GUESS = phrases("""
    hypothesis, working theory, my theory, my guess, best guess, a guess, guess, hunch, speculation, speculative,
    unverified, unconfirmed, not confirmed, not yet confirmed, not verified, not yet verified, unproven, assumption,
    i suspect, we suspect, i think, we think, i believe, we believe, i assume, i guess, i'm guessing, i am guessing,
    i wonder if, my suspicion, probably, possibly, perhaps, maybe, presumably, likely, most likely, might, suspected,
    possible cause, one possibility, it is possible that, it's possible that, looks like, seems, seem,
    推测, 猜测, 可能, 未经证实, возможно, вероятно, гипотеза, предположительно
""")
_GUESS_UNSPACED = re.compile("推测|猜测|可能|未经证实")
_MODAL_LABELS = table("might seem seems likely probably")
_LABEL_FILLER = phrases("only, purely, though, working, treat, mine, part, case")
_OPENING_LABEL = re.compile(rf"^(?:\W*{GUESS.pattern}(?: only| is| that)*[\s:,)\]—–-]*)+", re.IGNORECASE)
_CLOSING_LABEL = re.compile(
    r"(?:[(\[,—–]|\s-) ?(?:but |though )?(?:this is |that is )?"
    + any_of("unconfirmed, unverified, not confirmed, not verified, not yet confirmed, hypothesis, guess, a guess")
    + r"[\W_]*$",
    re.IGNORECASE,
)
HEDGE = re.compile(r"\b(?:may(?! \d)|could(?! not)|appears? to|apparently|suggests|suggesting)\b")
GUESS_HEADING = phrases("hypothesis, hypotheses, guesses, unverified, unconfirmed, speculation, theories, assumptions")
STEP_HEADING = phrases("next steps, next, todo, to do, plan, follow-up, follow-ups, action items, how to test, steps")

_COURTESY = phrases("""
    hi, hello, hey, dear, good morning, good afternoon, thanks, thank you, many thanks, cheers, regards, best regards,
    kind regards, best, sincerely, sorry, apologies, i apologize, i apologise, i'm sorry, i am sorry, we're sorry,
    we are sorry, we apologize, we apologise, you're welcome, you are welcome, welcome, congrats, congratulations, cc,
    good luck, have a great, have a good, have a nice, have a wonderful, safe travels, got it, understood, noted, sure,
    ok, okay, great, on it, will do, no problem, no worries, no rush, hope, i hope, i appreciate, we appreciate,
    i understand, heads up, heads-up, fyi, good news, bad news, unfortunately, 谢谢, 你好, 您好, спасибо, привет
""")
_OFFER = phrases("""
    let me know, let us know, feel free, happy to, glad to, i'm happy to, i'd be happy to, i am happy to, i can help,
    i can assist, i'm here to, ping me, reach out, don't hesitate, do not hesitate, shout if, if you need, if you have any,
    if there's anything, if there is anything, if you'd like, if you would like, if you want, please confirm,
    please provide, please let, please specify, bear with, stay tuned
""")
_OPINION = phrases("""
    lgtm, looks good, looks fine, looks great, looks reasonable, sounds good, nice, nice work, nice catch, good catch,
    great work, good work, good point, well done, makes sense, i like, i love, i prefer, i'd prefer, i'd rather, i agree,
    agreed, i disagree, in my opinion, imo, imho, to me, personally, nit, i feel, no objection, no objections
""")
_DOUBT = re.compile(
    any_of("""
        could not, couldn't, cannot, can't, unable to, not able to, been able to, wasn't able to, have not, haven't,
        did not, didn't, do not, don't, has not been, hasn't been, not yet, yet to, no way to
    """)
    + r" (?:\w+ ){0,2}?"
    + any_of("""
        verify, verified, confirm, confirmed, know, tell, check, checked, determine, determined, say, establish,
        established, test, tested, reproduce, reproduced, look, looked, investigate, investigated, measured, ruled out,
        rule out, re-checked, rechecked, re-check, have access, have enough, have that information, have information
    """)
    + "|"
    + any_of(
        "not sure, unsure, no idea, is unclear, is not clear, is not known, not yet known, 无法确认, 不知道, не знаю"
    ),
    re.IGNORECASE,
)
_FIRST_PERSON = phrases("i, we, i'm, we're, i've, we've, this, that, it, it's")
_POINTER = re.compile(
    any_of("""
        here is, here's, here are, below is, below are, the following, as follows, see below, see above, details below,
        quick update, a few notes, this is where
    """),
    re.IGNORECASE,
)
_TRAILER = re.compile(
    r"""(?:(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?:\ also)?|relate[sd]\ to|part\ of):?[ ]
          (?:(?:[\w./-]*\#\d+|[A-Z]+-\d+|https?://\S+)(?:,|\ and)?\ ?)+\.?
      | (?:[\w-]+-(?:by|to)|change-id):\ [^<\n]{1,60}(?:<[^>\n]+>)?)$""",
    re.VERBOSE | re.IGNORECASE,
)
_PROPOSAL = phrases("""
    i suggest, we suggest, i'd suggest, i would suggest, suggest, suggestion, suggested, i recommend, we recommend,
    i'd recommend, i would recommend, recommend, recommendation, i propose, proposal, proposed, we should, you should,
    someone should, i should, we could, you could, we need to, you need to, you'll need, you will need, i need, i'd,
    i would, we'd, we would, let's, let us, let me, please, consider, i will, i'll, we will, we'll, i plan to, we plan to,
    i'm going to, i am going to, we are going to, we're going to, i intend to, next step, next steps, todo, action item,
    the plan is, it's worth, it is worth, worth, it would be, it may be worth, it might be worth, might be worth,
    you may want, you might want, we may want, we might want, i can, will update, will follow up, will report, will post
""")
_LEAD = re.compile(r"[\W_]*(?:(?:next|then|first|also|so|and|but|meanwhile|finally|otherwise)\b,? ?)*", re.IGNORECASE)
_CONDITION = re.compile(r"(?:if|when|once|before|after|to|for|in|on|unless|until|from)\b.{1,200}?, ", re.IGNORECASE)
_OBJECT_STARTS = table("the a an it them this that these those all any each every your our its for with to up out")
_OPENS_CLAUSE = table("if that until when while once before after unless so and which where whether")
_NEVER_VERBS = table("""
    all both only half since after before during over under between within without across above below behind through
    until unless once because although though today yesterday tonight not even despite like inside outside against
    among beyond near upon maybe perhaps twice throughout given neither nor except off out up down otherwise
""")
CHANGE_VERBS = table("""
    add allow avoid bump change clean convert correct create cut decrease delete deprecate disable document downgrade
    drop enable expose extend extract fix handle implement improve increase introduce keep limit log lower make migrate
    move pin prevent raise reduce refactor reject remove rename replace retry return revert rewrite set simplify skip
    split stop support switch update upgrade use validate wrap
""")


def is_guess(masked: str) -> bool:
    return bool(GUESS.search(masked) or _GUESS_UNSPACED.search(masked))


def exempt_form(masked: str) -> str | None:
    """Why a clause is not a claim, going by its form alone."""
    text = masked.strip(" \t\r\n*_")
    opening = _LEAD.sub("", text, count=1)
    if _TRAILER.match(text):
        return "trailer"
    if (doubt := _DOUBT.search(text)) and _speaks_of_the_author(text[: doubt.start()]):
        return "doubt"
    if text.rstrip(')"”').endswith(("?", "？")) and not re.search(r"[,;:—] ", text) or _asks(opening, text):
        return "question"
    if _OFFER.match(opening) or _is_courtesy(opening):
        return "courtesy"
    if (opinion := _OPINION.search(text)) and len(tokens(text[: opinion.start()])) <= 3:
        return "opinion"
    return "pointer" if _POINTER.match(opening) else None


def _speaks_of_the_author(subject: str) -> bool:
    return not subject.strip() or (len(tokens(subject)) <= 4 and bool(_FIRST_PERSON.search(subject)))


def _asks(opening: str, text: str) -> bool:
    asking = r"(?:who|what|which|when|where|why|how|is|are|was|were|do|does|did|can|could|would|should|will|any)\b"
    return "?" in text and bool(re.match(asking, _CONDITION.sub("", opening, count=1), re.IGNORECASE))


def _is_courtesy(opening: str) -> bool:
    courtesy = _COURTESY.match(opening)
    if not courtesy:
        return False
    rest = opening[courtesy.end() :]
    takes_complement = re.match(r" (?:for|about|to hear|that|this|your|you)\b", rest) or "hope" in courtesy[0].lower()
    addressed = not first_verb(rest) and len(tokens(rest)) <= 3 and not re.search(r"\d", rest)
    return bool(takes_complement) or addressed or _is_courtesy(re.sub(r"^\W*\w+\W+", "", rest))


def is_step(masked: str, imperative: bool = True) -> bool:
    opening = _LEAD.sub("", masked.replace("*", "").replace("`", "X"), count=1)
    return any(
        _PROPOSAL.match(text) or (imperative and imperative_verb(text))
        for text in (opening, _LEAD.sub("", _CONDITION.sub("", opening, count=1), count=1))
    )


def imperative_verb(masked: str) -> str | None:
    words = tokens(masked)
    if words[:2] == ["do", "not"] or words[:1] in (["don't"], ["never"], ["always"]):
        return words[0]
    words = words[1:] if words and words[0] in ADVERBS else words
    # An unknown first word is a verb too if an article follows it, as in "Redrive the queue".
    unknown = len(words) > 2 and words[1] in ("the", "a", "an", "your") and _may_be_verb(words[0])
    if (
        len(words) < 2
        or not (unknown or words[0].replace("re-", "re") in BASE_VERBS)
        or re.match(r"\W*[\w-]+( \w+)?:", masked)
    ):
        return None
    # "Check the logs are clean" is a step; "Check runs are green" is not.
    verb = first_verb(" ".join(["it", *words[1:]]))
    introduces = words[0] in ("confirm", "ensure", "verify", "make") or words[1] in _OBJECT_STARTS
    late = verb is None or bool(_OPENS_CLAUSE & set(words[: verb.position]))
    return words[0] if introduces or late else None


def _may_be_verb(word: str) -> bool:
    inflected = word.endswith(("s", "ly", "ing")) or is_past(word)
    return (
        word.isalpha()
        and word.strip("x") != ""
        and not inflected
        and word not in FUNCTION_WORDS | FRAMING_WORDS | _NEVER_VERBS
    )


def opens_with_guess_label(masked: str) -> bool:
    label = GUESS.search(masked)
    return label is not None and len(tokens(masked[: label.start()])) <= 2 and label[0].lower() not in _MODAL_LABELS


def ends_with_guess_label(masked: str) -> bool:
    return bool(_CLOSING_LABEL.search(masked[-80:]))


def is_only_a_guess_label(masked: str) -> bool:
    return is_guess(masked) and not content_stems(_LABEL_FILLER.sub("", GUESS.sub("", masked)))


def without_guess_label(statement: str) -> str:
    return _OPENING_LABEL.sub("", _CLOSING_LABEL.sub("", statement)).strip() or statement
