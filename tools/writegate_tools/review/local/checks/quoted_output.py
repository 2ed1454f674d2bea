"""Words shown as a program's output must be in a source."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Evidence
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.text.words import any_of, normalised

_SPEAKS = any_of("says, said, reads, printed, prints, logged, logs, wrote, error, message, output, warning, reports")
_QUOTATION = re.compile(rf"{_SPEAKS}(?: is| was)?:? (?:\"([^\"]+)\"|“([^”]+)”|`([^`]+)`)", re.IGNORECASE)
# In the present tense the words may be a message that the code now has, with a placeholder filled in.
_WAS_PRINTED = re.compile(r"(?i)\b(?:said|printed|logged|log says):? [\"“`]")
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
                    _located(words, context)
    except ProofError as error:
        is_proved = claim.given_as_output or (not claim.fenced and _WAS_PRINTED.search(claim.statement))
        return Report(Outcome.UNSUPPORTED if is_proved else Outcome.UNSURE, str(error), fix=_FIX)
    return None


def _fenced(context: ClaimContext) -> Report:
    lines = [line.lstrip("> ") for line in context.claim.statement.splitlines()]
    # The prompt line of a transcript is the source's origin, not its output.
    printed = [line for line in lines if not (line.startswith("$ ") and _in_an_origin(line[2:], context))]
    return Report(Outcome.SUPPORTED, "the block is in the source", _located("\n".join(printed), context))


def _located(words: str, context: ClaimContext) -> tuple[Evidence, ...]:
    """Only a source that has the longest word of some line can have that line."""
    longest = {max(re.findall(r"\w+", line.casefold()), key=len, default="") for line in re.split(r"\n|\.{3}|…", words)}
    having = [source for source in context.cited if any(word and word in source.document.folded for word in longest)]
    return tuple(piece for _, piece in locate_quote(words, having or context.scope))


def _in_an_origin(words: str, context: ClaimContext) -> bool:
    return any(normalised(words) in normalised(source.origin) for source in context.cited)
