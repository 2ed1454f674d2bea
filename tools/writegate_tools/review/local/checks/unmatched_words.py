"""A proof holds only if code has understood the whole claim, so checks ask whether any word is left over."""

import re
from collections.abc import Iterable

from writegate_tools.english.matching import Term, Terms
from writegate_tools.evidence import Field
from writegate_tools.text.words import phrases, stem, stems, table

_FILLER = frozenset(map(stem, table("time times set value total count all every only state status exactly")))
_QUALIFIES = phrases("""
    if, unless, when, would, will, should, could, can, may, must, or, than, from, before, after, until, since, per,
    other, another, more, of them, those, these, they, former, latter, about, almost, nearly, yet, again, plus,
    including, excluding, except, besides, but
""")
# Parts of a field's name that nobody says aloud: `restart_count` is "restarts".
_UNSPOKEN = frozenset(map(stem, table("count s ms seconds bytes pct percent name at on date display")))
_PHRASE_END = re.compile(r"[,;\0]| and | with ")
_WORDS_BEFORE, _WORDS_AFTER = 4, 2


def is_plain(terms: Terms) -> bool:
    """No condition, comparison or hedge, and nothing that leans on an earlier sentence."""
    return not _QUALIFIES.search(terms.wording) and not terms.claim.hedged


def left_over(terms: Terms, accounted: Iterable[Term]) -> list[Term]:
    known = set(accounted)
    return [term for term in terms.all if term not in known and (term.value or term.stem not in _FILLER)]


def names_field(terms: Terms, term: Term, field: Field) -> bool:
    """Whether the words right beside a value are the field's name, as in "9 restarts" or "limit: 512Mi"."""
    start = terms.position(term)
    # In "the total of INV-7 is 40", the record's name stands between the field's name and the value.
    lead = re.sub(r" (?:of|for|on) (?:\w+ )?[`#]?\0+`? (?=is |was )", " ", terms.wording[:start])
    before = _PHRASE_END.split(lead.rstrip("`#"))[-1].split()[-_WORDS_BEFORE:]
    after = _PHRASE_END.split(terms.wording[start + len(term.text) :])[0].split()[:_WORDS_AFTER]
    spoken = next((found for part in field.name.split(".")[:-3:-1] if (found := stems(part) - _UNSPOKEN)), None)
    return spoken is not None and spoken <= stems(" ".join([*before, *after]))
