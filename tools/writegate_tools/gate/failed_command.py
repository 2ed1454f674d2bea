"""A command that failed is reported as done, or what was asked is given as the answer."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.claims.reading import mask
from writegate_tools.claims.verbs import is_past, tokens
from writegate_tools.evidence import Source
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.words import phrases, stem, stems
from writegate_tools.matching.hits import asked_of
from writegate_tools.report import Report, shortened

_ADMITS = phrases("""
    tried, attempted, attempt, failed, fails, failure, refused, denied, rejected, blocked, error, exited, ran, run,
    checked, tested, searched, grepped, looked, compared, diffed, scanned, audited, linted, validated, but
""")
_SEVERAL_COMMANDS = re.compile(r";|&&|\|\||\n|\bxargs\b")
_ONLY_AN_ERROR = re.compile(r"(?i)\s*(?:error|fatal)\b[^\n]*\s*$")


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    if needs.negated or _ADMITS.search(needs.wording):
        return None
    done = {stem(word) for word in tokens(mask(inquiry.claim.statement)) if is_past(word)}
    attempts = [source for source in inquiry.scope if done & stems(source.origin[:2000])]
    aimed = [source for source in attempts if asked_of(source, needs.values).issuperset(needs.values)]
    is_report = inquiry.claim.kind is Kind.ACTION or re.search(r"\b(?:was|were|been) \w+ed\b", needs.wording)
    if is_report and aimed and all(map(_failed, attempts)) and len(asked_of(aimed[-1], needs.all)) > 1:
        source = aimed[-1]
        said_elsewhere = any(
            need.stem in done and need.met_by(field)
            for hit in inquiry.match.covering
            if hit.source not in attempts
            for need, (_, field) in hit.met.items()
        )
        if not said_elsewhere and not _SEVERAL_COMMANDS.search(source.origin):
            reason = f"`{shortened(source.origin, 80)}` failed: `{shortened(source.content)}`"
            fix = "say that it was tried and failed, or run it again and register the result"
            return Report(Outcome.CONTRADICTED, reason, (source.evidence(0, min(len(source.content), 400)),), fix)
    return _only_asked(inquiry)


def _failed(source: Source) -> bool:
    status = source.document.exit_status
    return bool(status) or (status is None and bool(_ONLY_AN_ERROR.match(source.document.text)))


def _only_asked(inquiry: Inquiry) -> Report | None:
    needs, match = inquiry.needs, inquiry.match
    if not inquiry.claim.present or inquiry.claim.kind is not Kind.STATE or any(hit.met for hit in match.ranked):
        return None
    for source in inquiry.scope:
        if len(needs.all) > 1 and len(asked_of(source, needs.all)) == len(needs.all):
            reason = f"only the origin of {source.key} has these words, and it shows what was asked, not the answer"
            return Report(Outcome.UNSUPPORTED, reason)
    return None
