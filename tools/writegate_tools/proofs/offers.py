"""The proof that is most likely to settle a doubt, ready to send."""

from writegate_tools.matching import Match
from writegate_tools.matching.counting import counting_needs
from writegate_tools.matching.match import table_of
from writegate_tools.matching.selection import Condition, conditions_in
from writegate_tools.results import Offer

_LONGEST_QUOTE = 400


def offer_for(match: Match) -> Offer | None:
    if not match.needed or match.quoted:
        return None
    needs, best = match.needs, match.needed[0]
    counts = [need for need in counting_needs(needs) if need not in best.bound]
    table = table_of(best)
    if table and (counts or needs.universal or needs.exclusive):
        conditions = [
            c for c in conditions_in(table, needs, counts) if not c.bound and len(c.rows) < len(table.records)
        ]
        where = f" WHERE {' AND '.join(map(_sql, conditions))}" if conditions else ""
        return Offer(sources=[best.source.key], query=f"SELECT count(*) FROM {table.name(best.source.key)}{where}")
    quotes = [hit.evidence for hit in match.needed if len(hit.evidence.quote) <= _LONGEST_QUOTE]
    keys = list(dict.fromkeys(piece.key for piece in quotes))
    return Offer(sources=keys, quote="\n".join(piece.quote for piece in quotes)) if quotes else None


def _sql(condition: Condition) -> str:
    def text(value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    if len(condition.values) <= len(condition.needs):
        values = (value if value.isdecimal() else text(value) for value in condition.values)
        return f'"{condition.column}" IN ({", ".join(values)})'
    words = (need.text.strip("`") if need.value else need.stem for need in condition.needs)
    return " AND ".join(f'"{condition.column}" LIKE {text(f"%{word}%")}' for word in words)
