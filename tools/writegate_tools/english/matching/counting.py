"""Counts, sums and rankings over the rows that a claim speaks of."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from writegate_tools.english.matching.calculations import Calculation, figure
from writegate_tools.english.matching.hits import RecordMatch
from writegate_tools.english.matching.selection import Condition, Rows, conditions_in, rows_where
from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Field, Source, Table
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.text.quantities import RATIO, Agreement, Quantity, agreement
from writegate_tools.text.words import content_stems, phrases

SUPERLATIVE = phrases("""
    most, least, top, worst, best, first, last, peak, peaked, highest, lowest, largest, smallest, biggest, longest,
    shortest, oldest, newest, youngest, latest, earliest, slowest, fastest, fewest, busiest, heaviest, cheapest,
    fullest, closest, furthest, hottest, deepest, soonest, leads, dominates
""")
AVERAGE = phrases("average, averages, averaged, averaging, mean, avg")
_MOST_CONDITIONS = 4
# Units that are not converted, but that show that their number is no count.
_MEASURE = re.compile(r" ?(?:ft|feet|foot|inch|inches|cm|mm|km|miles?|kg|lbs?|oz|ml|lit(?:er|re)s?|px|volts?|watts?)\b")


def counting_terms(terms: Terms) -> list[Term]:
    """The whole numbers that may be counts. In "returned 502" the number follows its verb, and is a value."""
    text = terms.claim.statement
    return [
        term
        for term, quantity in terms.quantities()
        if _is_whole(term, quantity)
        and not _numbers_a_thing(text[: quantity.start], text[quantity.end :])
        and not _MEASURE.match(text, quantity.end)
        and (
            term.is_small
            or re.match(r" (?:of\b|out of\b|[a-z]+ed\b|(?:\S+ ){0,2}[\w`-]+s\b)", text[quantity.end :])
            or quantity.start == 0
        )
    ]


def _is_whole(term: Term, quantity: Quantity) -> bool:
    bare = not quantity.units and not term.is_label
    return bare and quantity.number.is_integer() and quantity.bound not in ("over", "under")


def _numbers_a_thing(before: str, after: str) -> bool:
    """In "partition 3 is behind", 3 says which one."""
    noun = re.search(r"([A-Za-z]+) $", before)
    counted = re.match(r" (?:of\b|(?:\S+ )?[\w`-]+s\b(?<!\bis)(?<!\bhas)(?<!\bwas))", after)
    return noun is not None and not counted and bool(content_stems(noun[1])) and not noun[1].endswith(("ed", "s"))


def tally(terms: Terms, source: Source, table: Table, unmet: set[Term]) -> Iterator[Calculation]:
    counts = counting_terms(terms)
    # A whole number that no cell has cannot be a condition, so it may be a count wherever it stands.
    cells = [field for values in distinct_values(table).values() for field, _ in values.values()]
    counts += [
        term
        for term, quantity in terms.quantities()
        if term in unmet and term not in counts and _is_whole(term, quantity) and not any(map(term.met_by, cells))
    ]
    conditions = conditions_in(table, terms, counts)
    everything = rows_where(table, ())
    narrowing = sorted((c for c in conditions if c.rows != everything), key=lambda c: len(c.rows))[:_MOST_CONDITIONS]
    subsets = [subset for size in range(len(narrowing), -1, -1) for subset in combinations(narrowing, size)]
    about_one_row = any(len(condition.rows) == 1 and condition.terms[0].value for condition in narrowing)
    open_count = any(term in unmet or term.is_small for term in counts) and not (about_one_row and not unmet)
    if open_count or terms.exclusive or ((terms.universal or terms.negated) and not about_one_row):
        yield from _counts(terms, source, table, counts, conditions, narrowing, subsets, unmet)
    for term, quantity in terms.quantities():
        if term in unmet and not term.is_label:
            yield from _first(_aggregates(terms, term, quantity, source, table, subsets))


def _first(calculations: Iterator[Calculation]) -> Iterator[Calculation]:
    if first := next(calculations, None):
        yield first


def _described(conditions: tuple[Condition, ...] | list[Condition]) -> str:
    return "with " + " and ".join(map(str, conditions)) if conditions else "in all"


def _counts(
    terms: Terms,
    source: Source,
    table: Table,
    counts: list[Term],
    conditions: list[Condition],
    narrowing: list[Condition],
    subsets: list[tuple[Condition, ...]],
    unmet: set[Term],
) -> Iterator[Calculation]:
    noun = "lines" if "line" in table.columns else "rows"
    selected = rows_where(table, narrowing)
    figures = {_described(subset): len(rows_where(table, subset)) for subset in subsets}
    shown = dict.fromkeys([_described(()), _described(narrowing)])
    if terms.universal or terms.exclusive:
        shown |= dict.fromkeys(_described([condition]) for condition in narrowing[-2:])
    if len(narrowing) == 1:
        figures[f"without {narrowing[0]}"] = len(table.records) - len(selected)
    for column, values in distinct_values(table).items():
        field = next(iter(values.values()))[0]
        if field.name_stems & terms.search_terms and all(condition.column != column for condition in narrowing):
            filled = {row for field, rows in values.values() if not field.is_empty for row in rows}
            figures[f"with no {column}"] = len(selected - filled)
            figures[f"different {column}"] = sum(
                not f.is_empty and bool(selected.intersection(rows)) for f, rows in values.values()
            )
    explained = set()
    for term in counts:
        assert isinstance(term.value, Quantity)
        if label := next((label for label, count in figures.items() if count == term.value.number), None):
            shown[label] = None
            explained.add(term)
    if not explained and not conditions and not set(counts) & unmet:
        shown.clear()
    text = ", ".join(f"{figures[label]} {label}" for label in shown)
    text += "".join(f"; every one has {condition}" for condition in conditions[:2] if condition not in narrowing)
    records = tuple(table.records[row] for row in sorted(selected)[:3])
    if text := (text + _breakdown(terms, table, narrowing)).removeprefix("; "):
        yield Calculation("count", f"{noun}: {text}", (source,), records, frozenset(explained))


def _breakdown(terms: Terms, table: Table, narrowing: list[Condition]) -> str:
    """The values of the column that the claim is about, among the rows that the rest of it selects."""
    columns = distinct_values(table)
    few = [c for c, values in columns.items() if len(values) <= 8 and max(map(len, values)) <= 24]
    named = [c for c in few if next(iter(columns[c].values()))[0].name_stems & terms.search_terms]
    filtered = sorted(
        (c for c in narrowing if c.column in few), key=lambda c: -terms.claim.statement.find(c.terms[0].text)
    )
    statuses = [column for column in few if re.search("status|state|result|conclusion|level|health|phase", column)]
    for column in [*(condition.column for condition in filtered), *named, *statuses][:1]:
        rows = rows_where(table, (condition for condition in narrowing if condition.column != column))
        seen = Counter(table.rows[row][column].value or "none" for row in sorted(rows) if column in table.rows[row])
        if len(rows) > 1 and len(seen) < len(rows):
            return f"; {column}: " + ", ".join(f"{value} ({count})" for value, count in seen.most_common(5))
        if len(rows) > 1 and (terms.universal or terms.exclusive or terms.negated):
            return f"; {column}: " + ", ".join(seen)
    return ""


def _measured(table: Table, column: str, rows: Rows) -> list[Quantity]:
    cells = (table.rows[row].get(column) for row in sorted(rows))
    return [cell.quantity for cell in cells if cell and cell.quantity]


def _total(quantities: list[Quantity]) -> Quantity:
    """The sum, in the first one's unit."""
    first = quantities[0]
    dimension, factor = first.readings[-1]
    in_base = (q.number * next((f for d, f in reversed(q.readings) if d == dimension), factor) for q in quantities)
    return Quantity(0, 0, sum(in_base) / factor, first.step, first.units)


def _aggregates(
    terms: Terms, term: Term, claimed: Quantity, source: Source, table: Table, subsets: list[tuple[Condition, ...]]
) -> Iterator[Calculation]:
    everything = rows_where(table, ())
    is_share = claimed.readings[0][0] == RATIO
    for subset in (subset for subset in subsets if all(term not in condition.terms for condition in subset)):
        rows = rows_where(table, subset)
        results = [("share of rows", _share(len(rows), len(everything)))] if is_share and subset else []
        for column, values in distinct_values(table).items():
            quantities = _measured(table, column, rows)
            named = bool(next(iter(values.values()))[0].name_stems & terms.search_terms)
            if not quantities or (term.is_small and not named):
                continue
            total = _total(quantities)
            if len(quantities) > 1 and AVERAGE.search(terms.wording):
                results.append((f"average {column}", Quantity(0, 0, total.number / len(quantities), 1, total.units)))
            if len(quantities) > 1:
                results.append((f"sum of {column}", total))
            if is_share and subset:
                results.append(
                    (f"share of {column}", _share(total.number, _total(_measured(table, column, everything)).number))
                )
        for label, result in results:
            if agreement(claimed, result) is not Agreement.NONE:
                records = tuple(table.records[row] for row in sorted(rows)[:3])
                shown = term.text if result.units or claimed.units else figure(result.number)
                text = f"{label} {_described(subset)} = {shown}"
                yield Calculation("sum", text, (source,), records, frozenset([term]))


def _share(part: float, whole: float) -> Quantity:
    return Quantity(0, 0, part / whole if whole else 0.0, 1, ((RATIO, 1.0),))


def _size(field: Field) -> float | None:
    if len(field.moments) == 1 and (field.moments[0].days or not field.quantity):
        return field.moments[0].instant
    return field.quantity.number * field.quantity.readings[0][1] if field.quantity else None


def ranking(terms: Terms, hit: RecordMatch, table: Table) -> Iterator[Calculation]:
    """Where the best record stands in the columns that the claim may be ranking by."""
    row = table.records.index(hit.record)
    shared = [c for c in conditions_in(table, terms) if row in c.rows and len(c.rows) > 1]
    rows = rows_where(table, shared) if len(rows_where(table, shared)) > 1 else rows_where(table, ())
    cited = {field for _, field in hit.met.values()}
    options = []
    for column, own in table.rows[row].items():
        sizes = [
            size for other in rows if (cell := table.rows[other].get(column)) and (size := _size(cell)) is not None
        ]
        size = _size(own)
        if size is None or len(set(sizes)) < 2 or column == "n" or (own in hit.record.identity and not own.moments):
            continue
        high, low = ("latest", "earliest") if own.moments and not own.quantity else ("highest", "lowest")
        place = 1 + sum(other > size for other in sizes)
        rank = (
            f"the {high}" if place == 1 else f"the {low}" if size == min(sizes) else f"number {place} from the {high}"
        )
        options.append(
            ((own in cited, place == 1 or size == min(sizes)), f"{column} {own.value[:24]} is {rank} of {len(sizes)}")
        )
    options.sort(key=lambda option: option[0], reverse=True)
    if options:
        yield Calculation("ranking", "; ".join(text for _, text in options[:3]), (hit.source,), (hit.record,))
