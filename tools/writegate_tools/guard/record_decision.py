"""Whether a checked write goes out, and putting on record why: allowed, overridden, observed, warned or refused."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from writegate_policies import Decision
from writegate_tools.guard import open_calls
from writegate_tools.guard.clearance import (
    OBSERVING,
    Clearance,
    findings_text,
    passage_text,
    refusal_text,
)
from writegate_tools.guard.drafts import Outgoing
from writegate_tools.guard.open_calls import OpenCall
from writegate_tools.guard.own_words import remember
from writegate_tools.ledger.location import as_argument, default_path
from writegate_tools.ledger.writes import Passage, add_write, approve, override_of, use_override
from writegate_tools.results import Verification
from writegate_tools.runtime import Runtime
from writegate_tools.text.shortening import shortened


def settle(runtime: Runtime, clearance: Clearance, name: str, out: Outgoing, observe: bool) -> Clearance:
    ledger, task = runtime.ledger, runtime.task(clearance.task)
    results, refused = clearance.verifications, clearance.refused
    approvers = [] if observe else _spend_approvals(runtime, task, refused)
    state = OpenCall(clearance.tool, out.phrases, out.diff)
    rules = runtime.policy.guard
    responses = {rules.on_block if result.decision is Decision.BLOCK else rules.on_unverified for result in refused}
    if responses == {"warn"} and not approvers and not observe:
        state = _let_through(runtime, task, state, results, "warned")
        warning, number = _warning(clearance.tool, refused), open_calls.keep(ledger, task, name, state)
        message = f"{warning}\n{findings_text(refused)}\nWhen you report on this, say that these were not verified."
        return replace(clearance, passes=True, message=message, warning=warning, open_call=number)
    if refused and not approvers and not observe:
        for result in results:
            add_write(ledger, result.id, clearance.tool, "refused", runtime.clock())
        asks = "refuse" not in responses
        number = open_calls.keep(ledger, task, name, replace(state, held=[r.id for r in results], asked=asks))
        message = refusal_text(clearance.tool, refused, _ledger_option(runtime))
        return replace(clearance, passes=False, message=message, asks=asks, open_call=number)
    state = _let_through(runtime, task, state, results, "observed" if observe else "overridden")
    if observe and refused:
        message = f"{OBSERVING} It would have refused this write.\n{findings_text(refused)}"
    else:
        message = f"{passage_text(results, approvers)} {OBSERVING * observe}".strip()
    return replace(clearance, passes=True, message=message, open_call=open_calls.keep(ledger, task, name, state))


def _warning(tool: str, unverified: Sequence[Verification]) -> str:
    claims = [shortened(claim.text, 120) for result in unverified for claim in result.claims if claim.blocking]
    named = "; ".join(f'"{claim}"' for claim in claims[:3]) + f" and {len(claims) - 3} more" * (len(claims) > 3)
    identifiers = ", ".join(result.id for result in unverified)
    return (
        f"Writegate could not verify the text of `{tool}` ({identifiers}): {named}. That is not a pass. "
        'It goes out because the policy has `on_unverified = "warn"`, and is on record as unverified.'
    )


def _ledger_option(runtime: Runtime) -> str:
    """A person's terminal does not have the server's options. A caller from elsewhere is not told its paths."""
    db = runtime.settings.db
    is_named = isinstance(db, Path) and db != default_path() and not runtime.ledger.owner
    return f" --db {shlex.quote(as_argument(db))}" if is_named else ""


def overruled(runtime: Runtime, task: int, state: OpenCall, approver: str) -> OpenCall:
    ledger = runtime.ledger
    decisions = [logged for decision in state.held if (logged := ledger.decision(decision))]
    for logged in decisions:
        if logged.result.decision is not Decision.ALLOW:
            if not override_of(ledger, logged.result.id):
                approve(ledger, logged.result.id, approver, runtime.clock())
            # Only the stored digest is that of the text as it was sent, if a secret in it was masked.
            use_override(ledger, task, cast(Verification, logged), runtime.clock())
    return _let_through(runtime, task, state, [logged.result for logged in decisions], "overridden")


def _let_through(
    runtime: Runtime, task: int, state: OpenCall, results: Sequence[Verification], why: Passage
) -> OpenCall:
    remember(runtime.ledger, task, state.phrases)
    writes = [
        add_write(runtime.ledger, r.id, state.tool, "allowed" if r.decision is Decision.ALLOW else why, runtime.clock())
        for r in results
    ]
    return replace(state, writes=writes, held=[])


def _spend_approvals(runtime: Runtime, task: int, refused: Sequence[Verification]) -> list[str]:
    """All or none, so that an approval is not used up on a call that is refused for its other text."""
    unused = "SELECT overrides.digest FROM overrides JOIN decisions ON decisions.id = overrides.decision"
    with runtime.ledger.reading() as db:
        approved = {digest for (digest,) in db.rows(f"{unused} WHERE task = ? AND used_at IS NULL", task)}
    if not approved.issuperset(result.digest for result in refused):
        return []
    spent = [use_override(runtime.ledger, task, result, runtime.clock()) for result in refused]
    return [override.approver for override in spent if override] if all(spent) else []
