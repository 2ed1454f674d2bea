"""Words shown as a program's output must be in a source."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.english.claims.fences import SHOWS_OUTPUT
from writegate_tools.errors import ProofError
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.text.words import any_of, normalised

_SPEAKS = any_of("says, said, reads, printed, prints, logged, logs, wrote, error, message, output, warning, reports")
_QUOTATION = re.compile(rf"{_SPEAKS}(?: is| was)?:? (?:\"([^\"]+)\"|“([^”]+)”|`([^`]+)`)", re.IGNORECASE)
_FIX = "copy the output exactly as the source has it (mark omissions with ...), or register the run that printed it"


def check(context: ClaimContext) -> Report | None:
    claim = context.claim
    try:
        if claim.form is Form.OUTPUT:
            return _fenced(context)
        if claim.form is Form.ASSERTION and not context.terms.negated:
            for quotation in _QUOTATION.finditer(claim.statement):
                words = "".join(quotation.groups("")).rstrip(".,")
                if len(words.split()) > 2 and not _in_an_origin(words, context):
                    locate_quote(words, context.scope)
    except ProofError as error:
        # A block may as well be an example, and quoted words a message that the author means to add.
        is_given_as_output = claim.form is Form.OUTPUT and SHOWS_OUTPUT.search(claim.context)
        is_proved = is_given_as_output and len(context.scope) == len(context.current)
        return Report(Outcome.UNSUPPORTED if is_proved else Outcome.UNSURE, str(error), fix=_FIX)
    return None


def _fenced(context: ClaimContext) -> Report:
    lines = [line.lstrip("> ") for line in context.claim.statement.splitlines()]
    # The prompt line of a transcript is the source's origin, not its output.
    printed = [line for line in lines if not (line.startswith("$ ") and _in_an_origin(line[2:], context))]
    found = locate_quote("\n".join(printed), context.scope)
    return Report(Outcome.SUPPORTED, "the block is in the source", tuple(piece for _, piece in found))


def _in_an_origin(words: str, context: ClaimContext) -> bool:
    return any(normalised(words) in normalised(source.origin) for source in context.scope)
