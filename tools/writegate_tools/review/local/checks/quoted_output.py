"""Words shown as a program's output must be in a source."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims import Form
from writegate_tools.english.report import Report
from writegate_tools.errors import ProofError
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.text.words import any_of, normalised

_SPEAKS = any_of("says, said, reads, printed, prints, logged, logs, wrote, error, message, output, warning, reports")
_QUOTATION = re.compile(rf"{_SPEAKS}(?: is| was)?:? (?:\"([^\"]+)\"|“([^”]+)”|`([^`]+)`)", re.IGNORECASE)
_FIX = "copy the output exactly as the source has it (mark omissions with ...), or register the run that printed it"


def check(inquiry: ClaimContext) -> Report | None:
    claim = inquiry.claim
    try:
        if claim.form is Form.OUTPUT:
            return _fenced(inquiry)
        if claim.form is Form.ASSERTION and not inquiry.needs.negated:
            for quotation in _QUOTATION.finditer(claim.statement):
                words = "".join(quotation.groups("")).rstrip(".,")
                if len(words.split()) > 2 and not _in_an_origin(words, inquiry):
                    locate_quote(words, inquiry.cited)
    except ProofError as error:
        return Report(Outcome.UNSUPPORTED, str(error), fix=_FIX)
    return None


def _fenced(inquiry: ClaimContext) -> Report:
    lines = [line.lstrip("> ") for line in inquiry.claim.statement.splitlines()]
    # The prompt line of a transcript is the source's origin, not its output.
    printed = [line for line in lines if not (line.startswith("$ ") and _in_an_origin(line[2:], inquiry))]
    try:
        found = locate_quote("\n".join(printed), inquiry.strong)
    except ProofError:
        found = locate_quote("\n".join(printed), inquiry.cited)
    return Report(Outcome.SUPPORTED, "the block is in the source", tuple(piece for _, piece in found))


def _in_an_origin(words: str, inquiry: ClaimContext) -> bool:
    return any(normalised(words) in normalised(source.origin) for source in inquiry.cited)
