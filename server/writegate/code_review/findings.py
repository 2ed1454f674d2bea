"""Refused claims with their places, for GitHub's annotations and for SARIF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from writegate_tools.results import ClaimResult, Verification
from writegate_tools.text.shortening import shortened

_RULES = {
    "contradicted": "A source says otherwise.",
    "unsupported": "No source supports the claim.",
    "weak": "The claim rests on too weak a class of source.",
    "guess": "The claim is a guess that this text cannot carry.",
    "unverified": "The check could not be made, which is not a pass.",
    "score": "The text's score is below the threshold.",
}


@dataclass(frozen=True)
class Checked:
    name: str
    draft: str
    result: Verification | None
    """None if no check could be made. The message then says why."""
    passes: bool
    message: str = ""
    path: str = ""
    file_text: str = ""


@dataclass(frozen=True)
class Finding:
    rule: str
    level: str
    message: str
    checked: Checked
    lines: tuple[int, int] = (1, 1)


def findings_in(checks: Sequence[Checked]) -> Iterator[Finding]:
    for checked in checks:
        result, level = checked.result, "warning" if checked.passes else "error"
        if not result:
            yield Finding("unverified", level, checked.message, checked)
        elif blocking := [claim for claim in result.claims if claim.blocking]:
            for claim in blocking:
                message = f'"{shortened(claim.text, 300)}"\nWhy: {claim.reason}\nFix: {claim.fix}'
                yield Finding(claim.verdict, level, message, checked, _lines_of(claim, checked))
        elif result.decision != "allow":
            yield Finding("score", level, f"The score is {result.score}, and {result.threshold} is needed.", checked)


def annotations(checks: Sequence[Checked]) -> list[str]:
    """Each is one workflow command, and nothing in a text can end it or begin another."""
    lines = []
    for finding in findings_in(checks):
        checked, (first, last) = finding.checked, finding.lines
        place = {"file": checked.path, "line": str(first), "endLine": str(last)} if checked.path else {}
        properties = {**place, "title": f"Writegate: {finding.rule} in {checked.name}"}
        listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in properties.items())
        lines.append(f"::{finding.level} {listed}::{_escaped(finding.message)}")
    outcomes = [f"{checked.name}: {_outcome(checked)}" for checked in checks] or ["There is no text to check."]
    return [*lines, f"::notice title=Writegate::{_escaped('; '.join(outcomes))}"]


def sarif(checks: Sequence[Checked]) -> dict[str, Any]:
    rules = [{"id": rule, "shortDescription": {"text": meaning}} for rule, meaning in _RULES.items()]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.level,
            "message": {"text": finding.message},
            "locations": [_location(finding)],
        }
        for finding in findings_in(checks)
    ]
    driver = {"name": "Writegate", "version": version("writegate"), "rules": rules}
    return {"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]}


def _outcome(checked: Checked) -> str:
    decision = checked.result.decision if checked.result else "unverified"
    return decision + ", but not stopped" * (checked.passes and decision != "allow")


def _location(finding: Finding) -> dict[str, Any]:
    # GitHub refuses a result that has no file, so a text without one goes by its name.
    path = Path(finding.checked.path or finding.checked.name)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": finding.lines[0], "endLine": finding.lines[1]}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _lines_of(claim: ClaimResult, checked: Checked) -> tuple[int, int]:
    """Of a changed document only the new sentences are checked, so the claim's offsets are not the file's."""
    text, (start, end) = checked.file_text or checked.draft, (claim.start, claim.end)
    if text != checked.draft:
        found = re.search(r"\s+".join(map(re.escape, checked.draft[start:end].split())), text)
        start, end = found.span() if found else (0, 0)
    return text.count("\n", 0, start) + 1, text.count("\n", 0, max(start, end - 1)) + 1


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)
