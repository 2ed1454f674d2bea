"""Guess labels and hedges. A label counts only where it governs the clause: "40 likely duplicates" is no guess."""

import re

from writegate_tools.english.claims.verbs import AUXILIARIES, first_verb, main_clause, tokens
from writegate_tools.text.words import any_of

_STATUS = any_of("""
    unverified, unconfirmed, not confirmed, not yet confirmed, not verified, not yet verified, unproven, speculative,
    suspected, не подтверждено, 未经证实
""")
_NOUN = any_of("""
    hypothesis, hypotheses, theory, theories, guess, guesses, hunch, speculation, assumption, assumptions, suspicion,
    possibility, possible cause, possible causes, likely cause, likely causes, probable cause, suspected cause,
    suspected root cause, possible root cause, likely root cause, likely explanation, possible explanation,
    гипотеза, гипотезы, 推测, 猜测
""")
_QUALIFIER = any_of("""
    my, our, a, an, the, one, another, best, working, current, leading, main, most, only, just, purely, pure, still,
    unverified, unconfirmed, untested
""")
_LABEL = rf"(?:{_QUALIFIER} ){{0,4}}(?:{_NOUN}|{_STATUS})(?: only| for now| so far)?"
_BELIEF = any_of("""
    i suspect, we suspect, i think, we think, i believe, we believe, i assume, we assume, i guess, i'm guessing,
    i am guessing, i wonder if, i wonder whether, it is possible that, it's possible that, it seems, it looks like,
    looks like, seems like, it may be that, it could be that
""")
_ADVERB = any_of("probably, possibly, perhaps, maybe, presumably, most likely, возможно, вероятно, предположительно")
_REMARK = rf"(?:(?:but|though|although|and) )?(?:(?:treat )?(?:this|that|it)(?: is|['’]s| as| remains) )?{_LABEL}"

_OPENING = re.compile(
    rf"[\W_]{{0,9}}(?:{_LABEL}(?: \([^()]{{1,40}}\)|, {_STATUS}|, [^,]{{1,60}},(?= is ))?"
    rf"(?:[*_]* ?[:：,)\]—–]| - | is\b(?: that\b)?(?! (?:wrong|false|confirmed|correct|right)))"
    rf"|{_BELIEF}(?: that\b)?)[\s:,*_)]*",
    re.IGNORECASE,
)
# After a bare comma "unverified" may describe the thing, as in "the account is new, unverified".
_CLOSING = re.compile(
    rf"(?:[(\[;—–（]|,(?! (?:unverified|suspected))|\s-) ?(?:{_REMARK}|{_BELIEF}|{_ADVERB})[\W_]*$", re.IGNORECASE
)
_ALONE = re.compile(rf"[\W_]*{_REMARK}(?:[\s,(]+{_LABEL})?[\W_]*", re.IGNORECASE)
_HEADING = re.compile(
    rf"[\W_]*(?:open questions and )?{_LABEL}(?: (?:ideas|notes|claims|causes))?(?:\W*$| \(| (?:about|on|for) )"
    rf"|.{{0,40}}\({_LABEL}\)\W*$",
    re.IGNORECASE,
)
_MODAL = re.compile(
    rf"{_ADVERB}|{_BELIEF}|\b(?:might|seems?)\b|\blikely(?= (?:cause|culprit|reason|explanation)\b)"
    r"|(?:^|(?<=\bis )|(?<=\bare )|(?<=\bwas )|(?<=\bwere )|(?<=['’]s )|(?<=\bwill ))(?:very )?likely\b"
    r"|\blikely(?= (?:is|was|has|had|\w+ed|\w+s (?:the|an?))\b)",
    re.IGNORECASE,
)
_MODAL_UNSPACED = re.compile("推测|猜测|(?<![不尽])可能(?!性)|未经证实")
_HEDGE = re.compile(r"\b(?:may(?! \d)|could(?! not| see|n)|appears? to|[Aa]pparently|suggests)\b")
GUESSED_CAUSE = rf"(?:{_ADVERB}|likely) (?:because|due to|caused by|from|as a result)\b"


def is_guess(masked: str) -> bool:
    if _OPENING.match(masked) or _CLOSING.search(masked[-80:]) or _MODAL_UNSPACED.search(masked):
        return True
    return _governs(_MODAL, masked)


def is_hedged(masked: str) -> bool:
    return _governs(_HEDGE, masked)


def _governs(hedge: re.Pattern[str], masked: str) -> bool:
    """Whether the hedge stands before the main verb or just after it, and not in an object or a side clause."""
    clause = main_clause(masked.lstrip("(*_ "))
    found, verb = hedge.search(clause), first_verb(clause)
    if not found:
        return False
    position = len(tokens(clause[: found.start()]))
    if verb is None:
        return position <= 2 and "," not in clause[: found.start()]
    if "," in clause[verb.end : found.start()]:
        return False
    return position <= verb.position + (2 if verb.word in AUXILIARIES else 1)


def opening_label(masked: str) -> str:
    label = _OPENING.match(masked)
    return label[0] if label else ""


def is_only_a_label(masked: str) -> bool:
    return len(masked) < 100 and bool(_ALONE.fullmatch(masked))


def heads_guesses(title: str) -> bool:
    """True of "Working hypotheses", and not of "Unverified accounts"."""
    return len(title) < 80 and bool(_HEADING.match(title))


def without_label(statement: str) -> str:
    rest = statement[len(opening_label(statement)) :]
    closing = _CLOSING.search(rest, max(len(rest) - 80, 0))
    return rest[: closing.start() if closing else None].strip() or statement
