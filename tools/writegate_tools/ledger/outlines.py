"""What the ledger knows of a source without reading all of its text, and still knows once the text is pruned."""

from dataclasses import dataclass
from datetime import datetime

from writegate_policies import Provenance
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.texts import TEXT

EXCERPT = 2_000


@dataclass(frozen=True, eq=False)
class Outline(Source):
    """Its `content` is only the start, so it must never be used as evidence."""

    pruned: bool = False


def outline(ledger: Ledger, key: str) -> Outline | None:
    if not ledger.origins([key]):
        return None
    with ledger.reading() as db:
        [(task, start, provenance, origin, observed_at, declared)] = db.rows(
            f"SELECT task, substr({TEXT}, 1, {EXCERPT + 1}), provenance, origin, observed_at, declared"
            " FROM sources WHERE id = ?",
            number_in(key, "da"),
        )
    content = (start or "")[:EXCERPT] + "…" * (len(start or "") > EXCERPT)
    observed = datetime.fromisoformat(observed_at)
    return Outline(key, task, content, Provenance(provenance), origin, observed, bool(declared), start is None)


def require_source(ledger: Ledger, key: str) -> Outline:
    if not (source := outline(ledger, key)):
        raise InvalidInput(f"no source `{key[:80]}`; a key looks like d_12 or a_3")
    return source
