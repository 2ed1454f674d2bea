"""Which writes wait for a person. Tries of one text in one task are one write, which one approval sends once."""

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.ledger import Ledger

_SAME_TEXT = "other.task = decisions.task AND other.digest = decisions.digest"
# These four are SQL about a row of `decisions`. The first two select the id of another try.
SENT_AS = (
    f"SELECT min(other.id) FROM decisions other JOIN writes sent ON sent.decision = other.id WHERE {_SAME_TEXT}"
    " AND other.id > decisions.id AND sent.passage <> 'refused' AND sent.outcome <> 'failed'"
)
APPROVED_AS = (
    f"SELECT min(other.id) FROM decisions other JOIN overrides ON overrides.decision = other.id WHERE {_SAME_TEXT}"
    " AND other.id <> decisions.id AND used_at IS NULL"
)
STOPPED = (
    "decisions.decision <> 'allow'"
    " AND decisions.id IN (SELECT decision FROM writes WHERE passage = 'refused')"
    " AND NOT EXISTS (SELECT 1 FROM overrides WHERE overrides.decision = decisions.id)"
)
HELD = f"{STOPPED} AND ({SENT_AS}) IS NULL AND ({APPROVED_AS}) IS NULL"


def other_tries(ledger: Ledger, decision: str) -> tuple[str | None, str | None]:
    """The later decision under which the same text went out, and the one whose approval of it waits to be used."""
    with ledger.reading() as db:
        select = f"SELECT ({SENT_AS}), ({APPROVED_AS}) FROM decisions WHERE id = ?"
        [(sent, approved)] = db.rows(select, number_in(decision, "v"))
    return sent and f"v_{sent}", approved and f"v_{approved}"


def is_held(ledger: Ledger, decision: str) -> bool:
    with ledger.reading() as db:
        return bool(db.rows(f"SELECT id FROM decisions WHERE id = ? AND {HELD}", number_in(decision, "v")))


def require_unsent(ledger: Ledger, decision: str) -> None:
    sent, approved = other_tries(ledger, decision)
    if sent:
        raise InvalidInput(f"the text of {decision} has since gone out as {sent}; an approval would send it again")
    if approved:
        raise InvalidInput(f"the text of {decision} was already approved as {approved}; the agent can repeat its call")


def require_held(ledger: Ledger, decision: str) -> None:
    """Raises with the reason why there is nothing to approve."""
    if is_held(ledger, decision):
        return
    with ledger.reading() as db:
        [(outcome, approver, writes)] = db.rows(
            "SELECT decision, (SELECT min(approver) FROM overrides WHERE decision = decisions.id),"
            " (SELECT count(*) FROM writes WHERE decision = decisions.id) FROM decisions WHERE id = ?",
            number_in(decision, "v"),
        )
    if outcome == "allow":
        raise InvalidInput(f"{decision} was allowed, so there is nothing to approve")
    if approver:
        raise InvalidInput(f"{decision} was already approved by {approver}, and an approval counts once")
    require_unsent(ledger, decision)
    why = "its write was not stopped" if writes else "it was only a check of a draft"
    raise InvalidInput(f"no write is held for {decision}, since {why}, so there is nothing to approve")
