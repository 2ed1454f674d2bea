"""The one record that a claim names, and what the claim says of it that the record does not have."""

import re

from writegate_policies import Kind
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.matching import RecordMatch, Term, Terms
from writegate_tools.evidence import Field
from writegate_tools.review.local.checks.unmatched_words import is_plain, left_over
from writegate_tools.text.words import stem, table

_NOT_ABOUT_A_FIELD = (Kind.RECOMMENDATION, Kind.DEFINITION, Kind.ROOT_CAUSE, Kind.ACTION)
# Before a name these only say what sort of thing it is: "ticket OPS-12".
_SORTS = table("""
    pod node host server service container instance ticket issue task job build run pipeline deployment invoice order
    pr incident alert account volume disk filesystem database table queue branch release customer user
""")
# These join a name to its value and say nothing themselves: "is sitting at 40%", "is marked done".
_LINKS = frozenset(map(stem, table("sitting sits stands marked flagged configured comes amounts")))


def named_records(context: ClaimContext) -> list[RecordMatch]:
    terms = context.terms
    if terms.universal or terms.exclusive or not is_plain(terms) or context.claim.kind in _NOT_ABOUT_A_FIELD:
        return []
    records = [hit for hit in context.match.ranked if not hit.record.is_text]
    by_name = [hit for hit in records if any(stands_alone(name, terms.claim.statement) for name in _names(hit))]
    # A record without a name is meant if it is all that its source has, and the claim touches it.
    alone = [hit for hit in records if len(hit.source.document.records) == 1 and not hit.record.identity]
    return by_name + [hit for hit in alone if hit.met or hit.asked]


def are_one_thing(hits: list[RecordMatch]) -> bool:
    return len({tuple(field.value for field in hit.record.identity[:1]) for hit in hits}) == 1


def unaccounted(hit: RecordMatch, terms: Terms) -> list[Term]:
    rest = left_over(terms, [*hit.met, *hit.asked])
    return [term for term in rest if term.value or not (term.stem in _LINKS or _is_a_sort(term, hit, terms))]


def is_shown_elsewhere(context: ClaimContext, term: Term, hit: RecordMatch) -> bool:
    """Whether another record about the same thing has it, or it can be worked out."""
    naming = _naming_fields(hit)
    subject = [name for name, (_, field) in hit.met.items() if field in naming and name.met_by(field, value_only=True)]
    # Some sum or count comes to a small number by chance.
    if term in context.match.explained and not term.is_small:
        return True
    return any(term in other.met and all(map(other.covers, subject)) for other in context.match.ranked)


def stated_fields(hit: RecordMatch) -> set[Field]:
    """The fields whose value the claim gives."""
    return {field for term, (_, field) in hit.met.items() if term.met_by(field, value_only=True)}


def open_fields(hit: RecordMatch) -> list[Field]:
    """The fields that a wrong value may have been meant for."""
    taken = stated_fields(hit).union(hit.record.identity[:1])
    return [field for field in hit.record.fields if field not in taken and not field.is_empty]


def stands_alone(text: str, statement: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(text.casefold())}(?![\w-]|[./]\w)", statement.casefold()))


def described(hit: RecordMatch, field: Field) -> str:
    thing = "".join(f" for `{name.value}`" for name in hit.record.identity[:1])
    return f"{hit.source.key} has `{str(field)[:80]}`{thing}"


def _naming_fields(hit: RecordMatch) -> list[Field]:
    """A mount point names its row, though it is the last column."""
    return [*hit.record.identity, *(field for field in hit.record.fields if "mount" in field.name.casefold())]


def _names(hit: RecordMatch) -> list[str]:
    """`deployment/api` is called `api`."""
    names = (field.value.rpartition("/")[2] or field.value for field in _naming_fields(hit))
    return [name for name in names if len(name) > 1]


def _is_a_sort(term: Term, hit: RecordMatch, terms: Terms) -> bool:
    following = terms.claim.statement[terms.position(term) + len(term.text) :].lstrip(" `#").casefold()
    return term.text.casefold() in _SORTS and any(following.startswith(name.casefold()) for name in _names(hit))
