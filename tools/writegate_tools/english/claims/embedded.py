"""What a question, a courtesy or a step takes for granted. The form is exempt, but these facts are not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.verbs import first_verb, is_clause, is_past, opening_words, tokens
from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name, claimed_values
from writegate_tools.text.words import any_of, phrases

HARM = phrases("outage, downtime, data loss, breach, corruption, leak, double charge, overcharge")
_FACTIVE = re.compile(
    any_of("""
        sorry, sorry to hear, sorry to say, apologies, apologize, apologise, glad, note, be aware, you aware,
        be advised, in mind, remember, you know, should know, to know, you notice, you see, realise, realize,
        i understand, appreciate, the fact, i agree, i like, i love, great, nice, to report, to say, to announce,
        to confirm that, i can confirm, i can report, showing, proving, i can say, i can tell you, point out, mention,
        noting, noticing, confirming, flagging, reporting, us know that, me know that, assure you, rest assured
    """)
    + r"(?: that)? (?!(?:if|whether|wh\w+|how|for|about|of|to|you|any\w*)\b)",
    re.IGNORECASE,
)
_REASON = re.compile(r"\b(?:because|since|given that|now that|seeing as) |(?P<past>\bafter )", re.IGNORECASE)
_ASKS_FOR_THE_REASON = re.compile(r"\W*(?:is|was|did|does|are|were)\b|.*\b(?:whether|if)\b", re.IGNORECASE)
_RELATIVE = re.compile(
    r"(?P<noun>(?:\b(?:the|your|our) (?:[^\s,]+ ){0,2})?[^\s,]+)(?:, (?:which|who)|(?P<tight> that| which)) "
)
_ASIDE = re.compile(r"\(([^()]+)\)")
_DEFINITE = re.compile(r"(?i)\b(?:the|these|those|all|your|our) (?:[$€£]\d|\d[\d,.]*(?:[x%]| (?:\w+ )?[a-z]+s\b))")
_ASKS_WHY = re.compile(r"(?i)\b(?:why|how come|how(?= did)|what(?= \w+ed\b)|who(?= \w+ed\b))\b")
_SOMEONE_DID = re.compile(r"(?i)\b(?:i|we|they|that|which|who)(?:['’]ve| have| had)? (?:\w+ly |just |already )?(\w+)")
_AUTHOR_DID = re.compile(r"(?i)(?<!have )(?<!has )(?<!had )(?<!are )(?<!am )\b(?:i|we) (?:just |already )?(\w+)")
_WAS_SO = re.compile(r"\b(?:was|were|(?:has|have|had) been) \w+ed\b|\bthat the (?:\w+ ){1,3}\w+ed\W*$")
_LEAVES_OPEN = phrases("if, whether, once, after, when, until, check, confirm, verify, ensure, sure, what, any")
_ANNOUNCES = re.compile(r"(?i)\bto (?:report|say|announce|share|tell you)\b|\b(?:showing|proving|which shows?) \d")
_WENT_WELL = re.compile(
    r"(?i)\b(?:the|our|your|this) (?:now[- ]|fully )?(?:(?:recovered|restored|repaired|resolved|fixed|patched"
    r"|successful|completed|passing|faster|improved|stable|healthy) \w|(?:recovery|speed-?up)\W*$)"
)
_APOLOGY = re.compile(r"(?i)\b(?:sorry|apolog\w+) (?:for|about) (?!being|keeping|taking|not|bothering)\w+ing\b")
_CLAUSE_END = re.compile(r"[;?？]|[.!]*[*_\s]*$|, (?=(?:i|we|please|can|could|should|shall)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Embedded:
    start: int
    end: int
    statement: str


def embedded_facts(text: str, form: str) -> list[Embedded]:
    """The facts inside a clause of the given form, in order and without overlap."""
    masked = mask(text)
    readers = (_complements, _reasons, _relatives, _asides)
    found: list[Embedded] = []
    for fact in (fact for reader in readers for fact in reader(text, masked, form)):
        if fact.start < fact.end and all(fact.end <= other.start or other.end <= fact.start for other in found):
            found.append(fact)
    return sorted(found, key=lambda fact: fact.start)


def _rest(text: str, masked: str, start: int, prefix: str = "") -> Embedded:
    end = _CLAUSE_END.search(masked, start)
    stop = end.start() if end else len(text)
    return Embedded(start, stop, prefix + text[start:stop])


def _complements(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Sorry that *the database lost your data*."""
    for frame in _FACTIVE.finditer(masked if form != "doubt" else ""):
        asks_to_check = "confirm" in frame[0] and not re.search(r"can confirm|(?:happy|glad) to confirm|ing", masked)
        if is_clause(masked[frame.end() :]) and not asks_to_check:
            yield _rest(text, masked, frame.end())


def _reasons(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Can we roll back, since *the deploy broke checkout*?"""
    for reason in _REASON.finditer(masked):
        rest = masked[reason.end() :]
        if reason[0].lower() == "because " and _ASKS_FOR_THE_REASON.match(masked[: reason.start()]):
            continue
        verb = first_verb(opening_words(rest))
        if rest.startswith("of ") and form != "doubt":
            yield _rest(text, masked, reason.end() + 3, "There is ")
        elif is_clause(rest) and (not reason["past"] or (verb and verb.past and form != "doubt")):
            yield _rest(text, masked, reason.end())


def _relatives(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Restart `db-2`, which *is out of memory*."""
    for relative in _RELATIVE.finditer(masked):
        verb = first_verb("it " + opening_words(masked[relative.end() :]))
        if not verb or verb.position > 2 or verb.word in ("will", "would", "should", "can"):
            continue
        particular = verb.past and relative["noun"].lower().startswith("the ") and form != "doubt"
        if not relative["tight"] or (particular and (form != "step" or re.search(r"\d", masked[relative.end() :]))):
            yield _rest(text, masked, relative.end(), text[slice(*relative.span("noun"))] + " ")


def _asides(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Please retry (*the gateway is down*)."""
    for aside in _ASIDE.finditer(masked):
        if is_clause(aside[1]) and not re.match(r"if|when|unless|e\.g|for example", aside[1]):
            yield Embedded(*aside.span(1), text[slice(*aside.span(1))])


def holds_a_fact(text: str, form: str) -> bool:
    """Whether the rest of an exempt clause takes something for granted that cannot be cut out as a clause."""
    masked = mask(text)
    asked = masked[why.end() :] if (why := _ASKS_WHY.search(masked)) else ""
    if form == "doubt":
        # Owning up needs no source, but "I don't know why we lost 400 rows" says that they were lost.
        return bool(HARM.search(asked) or re.search(r"\d \w+s\b", asked))
    if _DEFINITE.search(masked) or _ANNOUNCES.search(masked) or _APOLOGY.search(masked):
        return True
    if _WENT_WELL.search(masked) and (form != "step" or re.match(r"(?i)\W*(?:i|we)\b", masked)):
        return True
    # In "confirm that we deployed" nothing is taken for granted.
    settled = _LEAVES_OPEN.split(masked, maxsplit=1)[0]
    if form in ("question", "heading"):
        words = tokens(asked)
        happened = len(words) > 2 and (any(word == "did" or is_past(word) for word in words) or HARM.search(asked))
        return bool(happened) or (form == "question" and any(map(is_past, _AUTHOR_DID.findall(settled))))
    if any(map(is_past, _SOMEONE_DID.findall(settled))) or _WAS_SO.search(settled):
        return True
    measured = any(isinstance(value, Quantity) and value.units for value in claimed_values(text))
    return form not in ("step", "unticked box", "option") and (measured or bool(HARM.search(masked)))


def mentioned(statement: str) -> list[Name | Moment]:
    """What a question or a plan takes to exist: identifiers, and times as in "the 09:12 failover".

    Other numbers and times there are proposals, and a command in backticks may be one too.
    """
    found: list[Name | Moment] = []
    for value in claimed_values(statement):
        if isinstance(value, Moment) and statement[: value.start].lower().endswith("the "):
            found.append(value)
        elif isinstance(value, Name) and not statement[: value.start].endswith("@"):
            parts = claimed_values(value.text) if " " in value.text else [value]
            found += [part for part in parts if isinstance(part, Name) and _is_identifier(part.text)]
    return found


def _is_identifier(name: str) -> bool:
    """A name with a number in it, or the path of a field such as `spec.backoffLimit`."""
    shaped = re.search(r"\d|^(?:[a-z]+\.)+[a-z]+[A-Z]\w*$", name)
    return len(name) > 4 and not name.startswith("-") and "=" not in name and bool(shaped)
