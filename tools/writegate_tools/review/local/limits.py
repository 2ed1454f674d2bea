"""The kinds of statement on which the local model is not reliable. They are `unverified` whatever it would answer."""

import re

from writegate_policies import Kind
from writegate_tools.english.claims.kinds import CAUSE
from writegate_tools.english.matching import Match
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.matching.terms import EXCLUSIVE
from writegate_tools.english.statuses import outcome_of
from writegate_tools.evidence import Field
from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.review.local.checks.statuses import is_status
from writegate_tools.review.local.signals import in_no_source
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name
from writegate_tools.text.words import FUNCTION_WORDS, NEGATION, phrases, table

BETTER_REVIEWER = "a language model reads more than the local reviewer, and `writegate install` sets one up"
NOTHING_FOUND = "the local reviewer found nothing on this in the sources"
_MOST_UNMET = 5
_SENTENCE = re.compile(r"(?s)[A-Z][a-z]* .*[.!]")
_THE_ONLY = phrases("the only, the sole")
_FRACTION = re.compile(r"(?<![\d/.])(\d{1,9}) ?(?:/|of) ?(\d{1,9})(?![\d/])")
_COMMENT = re.compile(r"(?m)^[+ -]?[ \t]*(?:#|//) .*")
_TODO = re.compile(r"(?:#|//) ?(?:TODO|FIXME)\b.*")
_ABOUT_A_COMMENT = re.compile(r"(?i)comment|todo|\bdoc|\bnote|readme|changelog|heading|section")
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
    statement, terms = match.claim.statement, match.terms
    absent = [] if terms.negated else sorted(in_no_source(match), key=lambda term: term.value is None)
    whole = [term.text.strip("`") for term in absent if term.value or re.search(rf"\b{term.text}\b", statement)]
    return f" (none has {', '.join(f'`{word}`' for word in whole[:3])})" if whole else ""


def beyond_the_model(match: Match) -> str | None:
    limits = (
        _not_found,
        _pieced_together,
        _other_status,
        _cause_of_another,
        _unshown_quantifier,
        _only_a_comment,
        _not_in_the_change,
    )
    return next(filter(None, (limit(match) for limit in limits)), None)


def _not_found(match: Match) -> str | None:
    terms, novel = match.terms, in_no_source(match)
    if terms.negated:
        is_touched = match.silent or any(hit.met or hit.asked for hit in match.covering)
        is_shown = is_touched and 3 * len(novel) <= 2 * len(terms.all)
        return None if is_shown else "the sources say next to nothing on this, and their silence does not show it"
    for term in novel:
        has_its_parts = term.parts and any(
            all(part.occurs_in(source.document.folded) for part in term.parts) for source in match.sources
        )
        if isinstance(term.value, Name | Quantity) and not term.is_small and not has_its_parts:
            return f"the local reviewer did not find `{term.text.strip('`')}` in the sources"
    if len(match.unmet) >= _MOST_UNMET:
        return "it says more than the local reviewer can find in a few records"
    return NOTHING_FOUND if terms.all and len(match.unmet) == len(terms.all) else None


def _pieced_together(match: Match) -> str | None:
    """The model reads the name from one row and the status from the next."""
    if not match.covering or match.terms.negated or any(calculation.explains for calculation in match.calculations):
        return None
    best, *others = match.covering
    for hit in (hit for hit in others if hit.source is best.source and hit.record.group == best.record.group):
        taken = [term for term, (_, field) in hit.met.items() if term.met_by(field, True) and not best.covers(term)]
        # In "A and B are running" each row has what is said of it.
        if hit.record.is_text or best.met.keys() - set(match.terms.subject) <= hit.met.keys():
            continue
        if taken and all(term in match.terms.subject and not term.value for term in taken):
            return f"`{taken[0].text}` is in another row than the rest of the claim"
    return None


def _other_status(match: Match) -> str | None:
    """The claim says that something failed, and the record that names it says that it passed, or the other way."""
    said = {outcome_of(term.text) for term in match.terms.words} - {None}
    if len(said) != 1 or match.terms.negated or any(calculation.explains for calculation in match.calculations):
        return None
    for hit in (hit for hit in match.needed if any(term.value and not term.is_small for term in hit.met)):
        printed = [word for word in str(hit.record).split() if word.isupper()] if hit.record.is_text else []
        statuses = printed + [field.value for field in hit.record.fields if is_status(field)]
        seen = {outcome_of(status): status for status in statuses}
        if said.isdisjoint(seen) and (other := seen.get("good" if "bad" in said else "bad")):
            return f"the record that it names has the status `{other}`"
    return None


def _cause_of_another(match: Match) -> str | None:
    """Among the events or errors of many things, the cause must stand in a record of the thing that it explains."""
    terms, joint = match.terms, CAUSE.search(match.terms.wording)
    if not joint or not match.covering or terms.claim.kind is not Kind.ROOT_CAUSE:
        return None
    subject = [term for term in terms.subject if terms.position(term) < joint.start()]
    rest = {term for term in terms.all if terms.position(term) >= joint.end()}
    explaining = max(match.covering, key=lambda hit: len(rest & hit.met.keys()))
    named_apart = any(hit.source is explaining.source and hit.met.keys() & set(subject) for hit in match.ranked)
    # In running text, the next sentence goes on about the same thing.
    if named_apart and not _SENTENCE.fullmatch(str(explaining.record)) and not any(map(explaining.covers, subject)):
        return "the record that gives this cause does not name the thing that it is said to explain"
    return None


def _unshown_quantifier(match: Match) -> str | None:
    """One matching record does not show "only", nor rows about something else "none"."""
    terms = match.terms
    if not match.covering or any(calculation.method == "query" for calculation in match.calculations):
        return None
    best = match.covering[0]
    if _THE_ONLY.search(terms.wording) and not match.calculations and not EXCLUSIVE.search(str(best.record)):
        return "the local reviewer cannot tell that there is no other"
    if terms.quantifier == "none" and not best.record.is_text:
        is_about_other_things = terms.subject and set(terms.subject) <= set(match.unmet)
        names_a_column = any(not term.met_by(field, True) for term, (_, field) in best.met.items())
        if names_a_column and (is_about_other_things or sum(not term.value for term in in_no_source(match)) > 1):
            return "the rows do not say whether they are the things that the claim speaks of"
    is_a_table = best.record.group and match.calculations and best.record.group != CHANGES
    is_stated = NEGATION.search(text := str(best.record)) or re.search(r"\b0\b", text)
    if terms.quantifier == "none" and best.record.is_text and not (is_stated or is_a_table or match.silent):
        return "one line that does not mention it does not show that there is none"
    if terms.quantifier == "all":
        counts = {term.text.replace(",", "") for term, _ in terms.quantities()}
        for part, whole in _FRACTION.findall(str(best.record)):
            if part in counts and int(part) < int(whole):
                return f"the source has {part} of {whole}, which is not all"
    return None


def _only_a_comment(match: Match) -> str | None:
    """A comment in a change is its author's word, and a line that is commented out does nothing."""
    if not match.covering or _ABOUT_A_COMMENT.search(match.claim.statement):
        return None
    for hit in match.covering:
        rest = Field("", " ".join(_TODO.sub("", other.evidence.quote) for other in match.covering))
        if _TODO.search(hit.evidence.quote) and sum(not term.met_by(rest) for term in hit.met) > 1:
            return "the change has these words only in a comment"
    if (best := match.covering[0]).record.group != CHANGES or not _COMMENT.search(quote := best.evidence.quote):
        return None
    around = Field("", " ".join([_COMMENT.sub("", quote), *map(str, best.record.context)]))
    in_the_code = sum(bool(term.met_by(around)) for term in best.met)
    return "the change has these words only in a comment" if 2 * in_the_code <= len(best.met) else None


def _not_in_the_change(match: Match) -> str | None:
    """What a change is said to add must be in a change, and not only in something that was read."""
    if match.claim.kind is not Kind.ACTION or not match.covering or match.covering[0].record.group != CHANGES:
        return None
    changes = {hit.source for hit in match.covering if hit.record.group == CHANGES}
    for term in (term for term in match.terms.values if isinstance(term.value, Name) and not term.parts):
        if not any(term.written_in(source) or asked_of(source, [term]) for source in changes):
            return f"the change that it rests on does not have `{term.text.strip('`')}`"
    return None
