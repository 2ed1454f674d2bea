"""A value or a status of one named record, right or wrong."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.evidence import Field
from writegate_tools.gate.wording import is_plain, left_over, names_field
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.outcomes import outcome_of
from writegate_tools.language.quantities import Agreement, Quantity, comparable
from writegate_tools.language.values import Name
from writegate_tools.language.words import normalised, stems
from writegate_tools.matching import Hit, Need, Needs
from writegate_tools.matching.match import table_of
from writegate_tools.matching.selection import distinct_values
from writegate_tools.report import Report, shortened

_STATUS_FIELD = re.compile(r"(?i)(?:status|state|result|conclusion|phase|health)(?:\.name)?$")


def check(inquiry: Inquiry) -> Report | None:
    needs, match = inquiry.needs, inquiry.match
    if needs.negated or needs.universal or needs.exclusive or not is_plain(needs):
        return None
    if inquiry.claim.kind in (Kind.RECOMMENDATION, Kind.DEFINITION, Kind.ROOT_CAUSE, Kind.ACTION):
        return None
    named = [hit for hit in match.ranked if not hit.record.is_text and _is_named(hit, needs)]
    if right := next((hit for hit in named if hit.source in inquiry.strong and _states(hit, needs)), None):
        return Report(Outcome.SUPPORTED, f"{right.source.key} has `{shortened(str(right.record))}`", (right.evidence,))
    if len({hit.record.identity[:1] and hit.record.identity[0].value for hit in named}) != 1:
        return None
    for hit in named:
        wrong = left_over(needs, [*hit.met, *hit.asked])
        if len(wrong) != 1 or wrong[0] in match.explained:
            continue
        subject = [
            need for need, (_, field) in hit.met.items() if field in hit.record.identity and need.met_by(field, True)
        ]
        elsewhere = any(wrong[0] in other.met and all(map(other.covers, subject)) for other in match.ranked)
        if not elsewhere and (field := _field_meant(wrong[0], hit, needs)):
            thing = "".join(f" for `{name.value}`" for name in hit.record.identity[:1])
            reason = f"{hit.source.key} has `{shortened(str(field), 80)}`{thing}, not `{wrong[0].text.strip('`')}`"
            return Report(Outcome.CONTRADICTED, reason, (hit.evidence,))
    return None


def _is_named(hit: Hit, needs: Needs) -> bool:
    """The claim gives the record's whole name, or the record is all that its source has."""
    statement = needs.claim.statement.casefold()
    whole = (Name(0, 0, field.value.rpartition("/")[2] or field.value) for field in hit.record.identity)
    alone = len(hit.source.document.records) == 1 and not hit.record.identity
    return alone or any(
        len(name.text) > 1 and name.occurs_in(statement) and _stands_alone(name, statement) for name in whole
    )


def _stands_alone(name: Name, statement: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name.text.casefold())}(?![\w-])", statement))


def _field_meant(need: Need, hit: Hit, needs: Needs) -> Field | None:
    fields = [field for field in hit.record.fields if field not in hit.record.identity[:1] and not field.is_empty]
    used = {field for other, (_, field) in hit.met.items() if other.met_by(field, value_only=True)}
    fields = [field for field in fields if field not in used]
    if isinstance(need.value, Quantity):
        claimed = need.value
        named = [f for f in fields if f.quantity and comparable(claimed, f.quantity) and names_field(needs, need, f)]
        return named[0] if len(named) == 1 and claimed.bound == "exactly" and not need.is_label else None
    if isinstance(need.value, Name):
        shape = re.sub(r"\d+", "0", need.value.text)
        alike = [f for f in fields if re.sub(r"\d+", "0", f.value) == shape != f.value and names_field(needs, need, f)]
        if len(alike) == 1:
            return alike[0]
    return _status_meant(need, hit, fields, needs)


def _status_meant(need: Need, hit: Hit, fields: list[Field], needs: Needs) -> Field | None:
    """The word is another row's value in a status column, or the plain opposite of this row's."""
    word = normalised(need.text)
    statuses = [field for field in fields if _STATUS_FIELD.search(field.name)]
    table = table_of(hit)
    for field in statuses:
        opposed = outcome_of(word) and outcome_of(field.value) and outcome_of(word) != outcome_of(field.value)
        agrees = any(outcome_of(other.value) == outcome_of(word) is not None for other in statuses)
        columns = distinct_values(table).values() if table else ()
        listed = any(
            normalised(cell.value) == word for cells in columns for cell, _ in cells.values() if cell.name == field.name
        )
        # In the past tense a record may have passed through that status on its way to this one.
        if not agrees and (
            (listed and needs.claim.present)
            or (
                opposed
                and (
                    needs.claim.present
                    or outcome_of(word) == "good" != outcome_of(field.value)
                    and word not in ("running", "up", "active", "online", "healthy")
                )
            )
        ):
            return field
    return None


def _states(hit: Hit, needs: Needs) -> bool:
    """Every word and value is in this record, and each value is the whole of the field that the claim gives it to."""
    if left_over(needs, hit.met) or any(how is not Agreement.EXACT for how, _ in hit.met.values()):
        return False
    said = {field for need, (_, field) in hit.met.items() if need.met_by(field, value_only=True)}
    if any(field not in said for _, field in hit.met.values()) or not said <= set(hit.record.fields):
        return False
    others = said.difference(hit.record.identity[:1])
    for field in others:
        values = [need for need, (_, cell) in hit.met.items() if cell is field and need.value]
        by_number = (
            len(values) == 1
            and field.quantity
            and isinstance(values[0].value, Quantity)
            and values[0].value.bound == "exactly"
        )
        labelled = any(
            stems(column) == field.name_stems and normalised(cell) == normalised(field.value)
            for column, cell in needs.claim.cells
        )
        status = _STATUS_FIELD.search(field.name) and _stands_alone(
            Name(0, 0, field.value), needs.claim.statement.casefold()
        )
        if not (labelled or status or (by_number and names_field(needs, values[0], field))):
            return False
    return bool(others)
