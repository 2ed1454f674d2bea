"""A claim's evidence as the short text that the local model reads. Training reads the same text."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from writegate_policies import Kind, Provenance
from writegate_tools.english.matching import Match, RecordMatch, Term, Terms
from writegate_tools.evidence import Field, Record, Source
from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.text.moments import Moment, same_moment
from writegate_tools.text.quantities import Quantity, agreement, comparable
from writegate_tools.text.words import stems, words
from writegate_tools.work.tool_calls import shows_it_done, tool_call

# In characters. The model's time grows with every token, and unrelated rows only distract it.
_BUDGET = 330
_HARD_LIMIT = 1000
_FIRST_RECORD = 190
_OTHER_RECORD = 90
_TEXT = 320
_ORIGIN = 60
_COMMAND = 25
_SPELLED_OUT = {"": "none", "t": "true", "f": "false"}
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d)?)(?:\.\d+)?")
_LONG_TOKEN = re.compile(r"(?<![\w-])(?=[\w-]*\d)[0-9a-f-]{20,}")


def hypothesis(terms: Terms) -> str:
    topics = dict.fromkeys(term.text for term in terms.context if term.value and terms.leans)
    topic = f"On {' and '.join(list(topics)[-2:])}: " if topics else ""
    return f"{topic}{terms.claim.statement.strip()}".replace("`", "").rstrip(".!") + "."


def premise(match: Match) -> str:
    shown: dict[tuple[Source, int], str] = {}
    worked = [f"Computed: {calculation.text}." for calculation in match.calculations]
    used = sum(map(len, worked))
    for hit in match.covering:
        text = _record(hit, match, _OTHER_RECORD if shown else _FIRST_RECORD)
        if not shown or used + len(text) <= (_HARD_LIMIT if match.quoted or hit in match.needed else 1.3 * _BUDGET):
            shown[hit.source, hit.position] = text
            used += len(text)
    for source, position, text in _further(match):
        if (source, position) not in shown and text not in shown.values() and used + len(text) <= _BUDGET:
            shown[source, position] = text
            used += len(text)
    parts = []
    for source in dict.fromkeys([*match.silent, *(source for source, _ in shown)]):
        parts.append(_heading(source, match))
        context: tuple[Field, ...] = ()
        for position in sorted(position for other, position in shown if other is source):
            record = source.document.records[position]
            parts.append(_context(record, context, match) + shown[source, position].rstrip(".") + ".")
            context = (*record.context, *record.fields, Field("", str(record).strip("#=_ ")))
    return _compact(" ".join([*parts, *worked]), match.claim.statement)


def _further(match: Match) -> Iterator[tuple[Source, int, str]]:
    """What may qualify or rival the best record: the runners-up, and the lines around it."""
    if not match.covering:
        return
    best = match.covering[0]
    total = sum(match.weights[term] for term in best.met)
    rivals = [
        hit for hit in match.ranked[:6] if hit.met and sum(match.weights[term] for term in hit.met) >= 0.5 * total
    ]
    yield from ((hit.source, hit.position, _record(hit, match, _OTHER_RECORD)) for hit in rivals[:3])
    records = best.source.document.records
    for step in (1, -1, 2, -2, 3, -3):
        if 0 <= (position := best.position + step) < len(records):
            record = records[position]
            is_row = record.group.startswith("table") or not (record.is_text or record.group in (CHANGES, ""))
            if len(records) <= 4 or not is_row:
                yield best.source, position, _cut(str(record), match, _TEXT)


def _heading(source: Source, match: Match) -> str:
    asked = any(hit.asked for hit in match.covering if hit.source is source) or source in match.silent
    origin = re.sub(r"https?://[^/ ]+", "", " ".join(source.origin[:2000].split()))
    terms = match.terms
    done = terms.reports_a_deed and shows_it_done(source, terms.reports_a_look)
    if done and (call := tool_call(source)):
        origin = f"{' '.join(words(call[0]))} {_cut(call[1], match, _ORIGIN)}"
    elif len(origin) > _ORIGIN:
        origin = origin[:_COMMAND] + _cut(origin[_COMMAND:], match, (2 if asked else 1) * _ORIGIN - _COMMAND)
    document = source.document
    is_diff = any(record.group == CHANGES for record in document.records[:3])
    # Many programs exit with 1 to report a finding, and the model would doubt all that they print.
    failure = "failed" if match.claim.kind is Kind.ACTION else f"exit {document.exit_status}"
    notes = [
        *(["docs"] if source.provenance is Provenance.REFERENCE and not is_diff else []),
        *([failure] if document.exit_status else ["succeeded"] if done or document.exit_status == 0 else []),
        *(["only part"] if document.partial_because else []),
        *(["no output"] if not document.records else []),
    ]
    times = [
        term.text
        for hit in match.covering[:1]
        for term in hit.asked
        if isinstance(term.value, Moment) and hit.source is source
    ]
    notes += [f"= {time}" for time in sorted(times) if time not in origin]
    label = ", ".join(filter(None, [origin, *notes]))
    return f"[{label}]" if label else ""


def _context(record: Record, before: tuple[Field, ...], match: Match) -> str:
    known = {str(field) for field in before}
    fresh = [field for field in record.context if str(field) not in known]
    wanted = [field for field in fresh if any(term.met_by(field) for term in match.terms.all if not term.is_small)]
    kept = [field for field in fresh if field in wanted or field is fresh[-1]][-3:]
    return "".join(
        f"{_cut(_field(field, match), match, 110 if field in wanted else 50).rstrip(':')} > " for field in kept
    )


def _record(hit: RecordMatch, match: Match, budget: int) -> str:
    record = hit.record
    texts = {field: _cut(_field(_with_equivalents(field, hit), match), match, _TEXT) for field in record.fields}
    if len(texts) == 1:
        return next(iter(texts.values()))
    cited = {field for _, field in hit.met.values()}

    unmet = [term for term in match.terms.values if term not in hit.met]

    def relevance(field: Field) -> float:
        named = sum(match.weights[term] for term in match.terms.all if not term.is_small and term.met_by(field))
        same_type = any(_may_stand_for(term, field) for term in unmet)
        status = bool(re.search(r"(?i)status|state|result|reason|conclusion|error|message", field.name))
        return (
            named
            + 2 * (field in cited)
            + 1.5 * (field in record.identity[:2])
            + 0.8 * same_type
            + 0.6 * status
            - len(texts[field]) / 200
        )

    ordered = sorted(record.fields, key=relevance, reverse=True)
    # What the record has in place of a value that it lacks is what shows a near miss.
    cited.update(field for term in unmet for field in [f for f in ordered if _may_stand_for(term, f)][:1])
    kept, used = set(), 0
    for field in ordered:
        if field in cited or field in record.identity[:1] or used + len(texts[field]) <= budget:
            kept.add(field)
            used += len(texts[field]) + 2
    return ", ".join(text for field, text in texts.items() if field in kept)


def _may_stand_for(term: Term, field: Field) -> bool:
    match term.value:
        case Moment():
            return bool(field.moments)
        case Quantity():
            return field.quantity is not None and (not field.quantity.units or comparable(term.value, field.quantity))
    return len(field.value) < 60 and SequenceMatcher(None, term.text.strip("`"), field.value).ratio() > 0.6


def _field(field: Field, match: Match) -> str:
    *parents, last = field.name.split(".")
    wanted = [parent for parent in parents[:-1] if stems(parent) & match.terms.search_terms]
    name = " ".join(
        [*wanted, *(parent for parent in parents[-1:] if parent not in ("fields", "data", "metadata")), last]
    )
    name = name.lower() if name.isupper() else name
    value = _SPELLED_OUT.get(field.value, field.value)
    return f"{name if name in match.claim.statement else name.replace('_', ' ')}: {value}" if name else field.value


def _with_equivalents(field: Field, hit: RecordMatch) -> Field:
    """Add the claim's spelling of each value that code found equal, since the model cannot convert units or zones."""
    notes: dict[int, str] = {}
    for term, (_, cell) in hit.met.items():
        claimed, text = term.value, term.text.strip("`")
        if cell is not field or term.is_small or text.removesuffix(" UTC") in field.value:
            continue
        if isinstance(claimed, Moment):
            notes |= {seen.end: text for seen in field.moments if same_moment(claimed, seen)}
        elif isinstance(claimed, Quantity):
            seen = max(field.quantities, key=lambda seen: agreement(claimed, seen))
            # A bare number must not be given the claim's unit: that is for the model to judge.
            bare = claimed.units and not seen.units and abs(seen.number - claimed.number) < claimed.step
            if seen.end and not bare and (seen.number, seen.units) != (claimed.number, claimed.units):
                notes[seen.end] = f"{claimed.bound} {text}" if claimed.bound in ("over", "under") else text
            elif seen.end and (digits := re.search(r"\d[\d,.]*\d", text)) and digits[0] not in field.value:
                notes[seen.end] = digits[0]
    value = field.value
    for end in sorted(notes, reverse=True):
        value = f"{value[:end]} (= {notes[end]}){value[end:]}"
    return Field(field.name, value)


def _cut(text: str, match: Match, limit: int) -> str:
    """The stretch of a long text that has most of the claim's words."""
    if len(text) <= limit:
        return text
    folded = text.casefold()
    marks = [
        (at, match.weights[term])
        for term in match.terms.all
        if (at := folded.find(term.text.strip("`").casefold()[:12] if term.value else term.stem)) >= 0
    ]
    starts = [0, *(max(at - limit // 4, 0) for at, _ in marks)]
    start = min(
        max(starts, key=lambda start: sum(weight for at, weight in marks if start <= at < start + limit - 8)),
        len(text) - limit,
    )
    start = text.find(" ", start, start + 15) + 1 or start if start else 0
    return "…" * (start > 0) + text[start : start + limit].rstrip() + "…" * (start + limit < len(text))


def _compact(text: str, statement: str) -> str:
    """Drop what costs many tokens and says nothing: long hashes that the claim does not name, fractions of seconds."""
    text = _LONG_TOKEN.sub(lambda token: token[0] if token[0][:12] in statement else token[0][:7], text)
    return " ".join(_TIMESTAMP.sub(r"\1 \2", text).replace("`", "").split())
