"""A decision as it is stored."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from writegate_tools.results import Verification
    from writegate_tools.secrets import Masks

SELECT_LOGGED = (
    "SELECT decisions.id, decisions.made_at, label, text, result, decisions.digest"
    " FROM decisions JOIN tasks ON tasks.id = decisions.task"
)


@dataclass(frozen=True)
class LoggedDecision:
    made_at: datetime
    task: str
    text: str
    result: Verification
    digest: str
    """Of the text as it was sent. `result.digest` is another if a secret in it was masked."""


def logged_from(row: tuple[Any, ...]) -> LoggedDecision:
    from writegate_tools.results import Verification

    number, made_at, label, text, result, digest = row
    verification = Verification(id=f"v_{number}", **json.loads(result))
    return LoggedDecision(datetime.fromisoformat(made_at), label, text, verification, digest)


def row_of(text: str, findings: str, result: Verification, masks: Masks) -> dict[str, object]:
    stored = result.model_dump(mode="json", exclude={"id"})
    if masks.found:
        stored, moved = masks.throughout(stored), masks.mover(text)
        for span in (*stored["claims"], *stored["not_claims"]):
            span |= {"start": moved(span["start"]), "end": moved(span["end"])}
        findings = json.dumps(masks.throughout(json.loads(findings)))
    return {
        "surface": result.surface,
        "decision": result.decision.value,
        "score": result.score,
        "text": masks(text),
        "digest": result.digest,
        "reviewer": next((tier["detail"] for tier in stored["tiers"] if tier["name"] == "reviewer"), ""),
        "findings": findings,
        "result": json.dumps(stored, ensure_ascii=False, separators=(",", ":")),
    }
