"""What a question, a courtesy or a step takes for granted. The form is exempt, but these facts are not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.verbs import first_verb, is_clause, opening_words
from writegate_tools.text.moments import Moment
from writegate_tools.text.values import Name, claimed_values
from writegate_tools.text.words import FUNCTION_WORDS, any_of, phrases, table

HARM = phrases("outage, downtime, data loss, breach, corruption, leak, double charge, overcharge")
_FACTIVE = re.compile(
    any_of("""
        sorry, sorry to hear, sorry to say, apologies, apologize, apologise, glad, note, be aware, you aware,
        be advised, in mind, remember, you know, you notice, you see, realise, realize, i understand, appreciate,
        the fact, i agree, i like, i love, great, nice, to report, to say, to announce, to confirm that, i can confirm,
        i can report, showing, proving, i can say, i can tell you, point out, mention, noting, noticing, confirming,
        flagging, reporting, us know that, me know that, assure you, rest assured
    """)
    + r"(?: that)? (?!(?:if|whether|wh\w+|how|for|about|of|to|you|any\w*|this (?:is|can be|must be) frustrating)\b)",
    re.IGNORECASE,
)
_WHY = re.compile(
    r"\b(?:why|how come|how(?= did))(?: (?:did|does|do|is|are|was|were|has|have))? "
    r"(?!not\b|don|would|should|(?:this|it|that) matters)",
    re.IGNORECASE,
)
_WHAT_CAUSED = re.compile(r"\b(?:what|who) (?:caused|triggered|deleted|dropped|broke|wiped) (?=the |our |all )", re.I)
_EVENT = re.compile(r"the \S*\d\S* (?:UTC )?\w+(?= \w)")
_REASON = re.compile(r"\b(?:because|since|given that|now that|seeing as) |(?P<past>\bafter )", re.IGNORECASE)
_ASKS_FOR_THE_REASON = re.compile(r"\W*(?:is|was|did|does|are|were)\b|.*\b(?:whether|if)\b", re.IGNORECASE)
_RELATIVE = re.compile(
    r"(?P<noun>(?:\b(?:the|your|our) (?:[^\s,]+ ){0,2})?[^\s,]+)(?:, (?:which|who)|(?P<tight> that| which)) "
)
_ASIDE = re.compile(r"\(([^()]+)\)")
_DEFINITE = re.compile(r"\b(?:the|these|those|all|your|our) (?P<number>\d[\d,.]*(?:[ -][A-Za-z][\w-]*){1,4})", re.I)
_APOLOGY = re.compile(r"\b(?:sorry|apolog\w+) (?:for|about) (?:the |this )?", re.IGNORECASE)
_DID_HARM = phrases("losing, deleting, dropping, breaking, charging, leaking, wiping, corrupting")
_TALK = table("steps options questions ways things points notes choices ideas suggestions")
_CLAUSE_END = re.compile(r"[;?？]|[.!]*[*_\s]*$|, (?=(?:i|we|please|can|could|should|shall)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Embedded:
    start: int
    end: int
    statement: str


def embedded_facts(text: str, form: str) -> list[Embedded]:
    """The facts inside a clause of the given form, in order and without overlap."""
    masked = mask(text)
    readers = (_complements, _explained, _reasons, _relatives, _asides, _counted, _harms)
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


def _explained(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Why did *the 09:12 failover* *lose data*?"""
    if caused := _WHAT_CAUSED.search(masked):
        fact = _rest(text, masked, caused.end())
        deed = caused[0].split()[1].lower()
        if deed not in ("caused", "triggered"):
            yield Embedded(fact.start, fact.end, f"Something {deed} {fact.statement}")
        elif HARM.search(fact.statement):
            yield Embedded(fact.start, fact.end, f"{fact.statement} happened")
    why = _WHY.search(masked) if form != "step" else None
    if not why or len(masked[why.end() :].split()) < 2:
        return
    fact = _rest(text, masked, why.end())
    verb = first_verb(fact.statement)
    # "Why do we retry here?" asks about a choice; "why we lost 400 rows" and "why did we lose them" report an event.
    if re.match(r"(?:we|you|i) ", fact.statement, re.I) and "did" not in why[0] and not (verb and verb.past):
        return
    if event := _EVENT.match(fact.statement):
        yield Embedded(fact.start, fact.start + event.end(), f"{event[0]} happened")
        fact = Embedded(fact.start + event.end() + 1, fact.end, fact.statement)
    yield fact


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


def _counted(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Here are the *3 failed jobs*."""
    for phrase in _DEFINITE.finditer(masked):
        words = phrase["number"].split(" ")
        words = words[: next((at for at, word in enumerate(words) if word.lower() in FUNCTION_WORDS), len(words))]
        plural = next((at for at, word in enumerate(words) if at and word.endswith("s")), len(words))
        words = words[: plural + 1]
        start, counted = phrase.start("number"), " ".join(words)
        if HARM.search(counted):
            yield Embedded(start, start + len(counted), f"There was a {counted}")
        elif any(word.endswith("s") for word in words[1:]) and not _TALK & set(words):
            yield Embedded(start, start + len(counted), f"There are {counted}")


def _harms(text: str, masked: str, form: str) -> Iterator[Embedded]:
    """Sorry for *losing your data*."""
    if apology := _APOLOGY.search(masked):
        if _DID_HARM.match(masked, apology.end()):
            yield _rest(text, masked, apology.end(), "We were ")
        elif HARM.search(masked, apology.end()):
            yield _rest(text, masked, apology.end(), "There was ")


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
