"""A claim's kind, from its words alone.

A present-tense claim with no sign of being about a changing system is a `fact` here. It becomes `state` later if its
evidence is a reading, since "the limit is 5 s" and "the lag is 7 s" differ only in where they come from.
"""

import re

from writegate_policies import Kind
from writegate_tools.english.claims.verbs import first_verb, is_past, reports_status, tokens
from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name, claimed_values
from writegate_tools.text.words import any_of, phrases, table

CAUSE = phrases("""
    because, caused, causes, causing, cause is, cause was, root cause, due to, owing to, as a result, resulted in,
    resulting in, led to, leading to, triggered by, driven by, stems from, stemmed from, the reason, responsible for,
    to blame, culprit, that's why, that is why, which is why, attributable to, explains
""")
_DEFINITION = re.compile(
    any_of("means, stands for, denotes, signifies, refers to, is defined as, is short for")
    + r"|^(?:the |an? )?(?:\S+ ){0,3}(?:field|flag|option|code|parameter|setting|status|header|column)(?: \S+)? "
    + any_of("indicates, controls, specifies, determines, represents, tells, gives, makes, limits, governs")
    + r"|^`+--?\w[^`]*` (?:flag |option )?\w+s\b(?<!\bis)(?<!\bwas)"
    + r"|^`[^`]+` (?:(?:counts|measures|controls|specifies|determines|represents|indicates|governs) (?!\d)"
    + r"|(?:makes|tells) (?:the|it)\b)",
    re.IGNORECASE,
)
_CONSEQUENCE = re.compile(r"\b(?:this|that|which|it) means\b|\bby means\b|\bmeans of\b", re.IGNORECASE)
NOW = phrases(
    "now, right now, currently, at the moment, at present, still, presently, as we speak, so far, 目前, сейчас"
)
_RUNNING = re.compile(
    r"\b(?:is|are|remains?)(?: not| all| both)? "
    + any_of("""
        up, down, healthy, unhealthy, degraded, running, failing, offline, online, unreachable, stuck, firing, green,
        red, full, lagging, crashing, crash-looping, passing, unavailable, broken, back up, stable, recovering
    """)
    + r"(?! to\b)",
    re.IGNORECASE,
)
_GENERAL = phrases("if, when, whenever, while, unless, until, once, must, should, by default, always")
_DATED = re.compile(r"(?:\b(?:as of|at|on|by|around)\s+(?:about |around )?|^\W*)$", re.IGNORECASE)
_REPORTED = phrases("says, said, according to, reported that, reports that, wrote, asks, asked, wants, told, mentioned")
_AUTHOR = re.compile(
    r"^(?:\w+,? ){0,2}?(?:i|we)(?:['’]ve| have| had)? (?:\w+ly |also |then |just |already )*(\S+)", re.I
)
_ORDER = phrases("before, after, earlier, later, followed by, preceded, prior to, ago")
_NUMBERED = re.compile(r"(?:#|\b(?:line|revision|version|port|partition|step|level|code|pid) )$", re.I)
_INSIDE_A_PERFECT = table("not been already also just all both since")
_COUNTING = phrases("all, none, no, only, every, both, each")


def is_present(statement: str, masked: str) -> bool:
    """Whether the claim speaks of now. One without a verb, such as a table row, does unless it states a time."""
    verb = first_verb(masked)
    if NOW.search(masked) and not (verb and verb.past):
        return not re.search(r"\bas of (?!now)", masked, re.IGNORECASE)
    moments = [value for value in claimed_values(statement) if isinstance(value, Moment)]
    if _REPORTED.search(masked) or any(_DATED.search(statement[: moment.start]) for moment in moments):
        return False
    if verb is None:
        return not moments
    following = [word for word in tokens(masked[verb.end :])[:4] if word not in _INSIDE_A_PERFECT and word[-2:] != "ly"]
    perfect = verb.word in ("has", "have", "i've", "we've") and bool(following) and is_past(following[0])
    past = verb.past or masked[verb.start :].startswith("could not")
    return not past and not (perfect and not re.search(r"\d+ times", masked))


def dates_what_follows(text: str) -> bool:
    """Whether the text gives the time of a reading, which then holds for the present tense after it."""
    moments = [value for value in claimed_values(text) if isinstance(value, Moment)]
    if not any(_DATED.search(text[: moment.start]) for moment in moments):
        return False
    verb = first_verb(text)
    return "as of" in text.lower() or verb is None or (not verb.past and moments[0].start < verb.start)


def kind_of(statement: str, masked: str, present: bool) -> Kind:
    if _DEFINITION.search(statement if statement.startswith("`-") else masked) and not _CONSEQUENCE.search(masked):
        return Kind.DEFINITION
    if CAUSE.search(masked):
        return Kind.ROOT_CAUSE
    author, verb = _AUTHOR.match(masked), first_verb(masked)
    if (author and (is_past(author[1].lower()) or author[1] in ("set", "put", "reset", "run"))) or (
        verb and verb.past and verb.position == 0 and verb.word not in ("was", "were")
    ):
        return Kind.ACTION
    values = claimed_values(statement)
    counts = any(isinstance(value, Quantity) and _counts(statement, value) for value in values)
    clipped = verb is None and reports_status(masked)
    running = _RUNNING.search(re.sub(r"\s+", " is ", masked) if clipped else masked)
    if present and not _GENERAL.search(masked) and (_speaks_of_now(masked) or running):
        return Kind.COUNT if counts else Kind.STATE
    if counts or (verb and _COUNTING.match(masked)):
        return Kind.COUNT
    if any(isinstance(value, Moment) for value in values) or _ORDER.search(masked):
        return Kind.TIMELINE
    names_something = values and isinstance(values[-1], Name) and values[-1].end >= len(statement.rstrip("."))
    return (
        Kind.IDENTIFIER
        if names_something and re.search(r"\b(?:id|key|sha|name|number) is\b", masked, re.I)
        else Kind.FACT
    )


def _speaks_of_now(masked: str) -> bool:
    """In "the parser now rejects tabs", the word marks a change, and the evidence decides whether that is a state."""
    return bool(NOW.search(re.sub(r"\bnow (?=[a-z]+s\b)(?!is\b|has\b|shows\b)", "", masked)))


def _counts(statement: str, quantity: Quantity) -> bool:
    following = statement[quantity.end : quantity.end + 60]
    numbers_one_thing = _NUMBERED.search(statement[max(quantity.start - 12, 0) : quantity.start])
    whole = not quantity.units and quantity.number.is_integer() and not numbers_one_thing
    return whole and bool(re.match(r" (?:of\b|(?:\S+ )?[a-z]+[^sui\W]s\b)", following))
