"""A proof holds only if code has understood the whole claim, so checks ask whether any word is left over."""

import re
from collections.abc import Iterable

from writegate_tools.evidence import Field, Source, Table
from writegate_tools.language.words import phrases, stem, stems, table
from writegate_tools.matching import Need, Needs
from writegate_tools.matching.selection import Condition, conditions_in, distinct_values

_FILLER = frozenset(map(stem, table("time times set value total every only state status exactly")))
_QUALIFIES = phrases("""
    if, unless, when, would, will, should, could, can, may, must, or, than, from, before, after, until, since, per, other,
    another, more, of them, of those, of these, those, these, they, former, latter, about, almost, nearly, yet, again
""")
_BESIDE = 3


def is_plain(needs: Needs) -> bool:
    """No condition, comparison or hedge, and nothing that leans on an earlier sentence."""
    return not _QUALIFIES.search(needs.wording) and not needs.claim.hedged


def left_over(needs: Needs, accounted: Iterable[Need]) -> list[Need]:
    known = set(accounted)
    return [need for need in needs.all if need not in known and (need.value or need.stem not in _FILLER)]


def names_field(needs: Needs, need: Need, field: Field) -> bool:
    """Whether the words right beside a value are the field's name, as in "9 restarts" or "limit: 512Mi"."""
    assert need.value
    before = re.split(r"[,;\0]| and | with ", needs.wording[: need.value.start].rstrip("`#"))[-1].split()[-_BESIDE:]
    after = re.split(r"[,;\0]| and | with ", needs.wording[need.value.end :])[0].split()[:2]
    leaf = stems(field.name.rpartition(".")[2]) - _UNSPOKEN
    return bool(leaf) and leaf <= stems(" ".join([*before, *after]))


_UNSPOKEN = frozenset(map(stem, table("count s ms seconds bytes pct percent name")))


def whole_selection(needs: Needs, source: Source, rows: Table, counts: Iterable[Need] = ()) -> list[Condition] | None:
    """The claim as conditions on whole cells, if its only other words name what the rows are."""
    counts = list(counts)
    first = rows.records[0]
    if first.is_text or source.document.partial_because or len(rows.records) < 2:
        return None
    conditions = conditions_in(rows, needs, counts)
    identity = {field.value for record in rows.records for field in record.identity[:1]}
    for condition in conditions:
        whole = all(stems(value) <= needs.terms for value in condition.values)
        if not whole and not set(condition.values) <= identity:
            return None
    subject = stems(f"{source.origin[:500]} {first.group} {' '.join(field.name for field in first.identity[:1])}")
    filtered = {condition.column for condition in conditions}
    columns = (next(iter(values.values()))[0] for column, values in distinct_values(rows).items() if column in filtered)
    known = subject.union(*(field.name_stems for field in columns))
    other_columns = stems(" ".join(column for column in rows.columns[1:] if column not in filtered))
    named = [need for need in needs.words if need.stem in known and need.stem not in other_columns]
    # A name nearby, as in a heading, may narrow what is being counted.
    narrowed = any(
        need.value and any(need.met_by(f) for record in rows.records for f in record.fields) for need in needs.context
    )
    if narrowed or not named or left_over(needs, [*counts, *named, *(need for c in conditions for need in c.needs)]):
        return None
    return conditions
