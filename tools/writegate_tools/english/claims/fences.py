"""Whether a fenced block is shown as output, which must match a source, or offered as something to run."""

import re

from writegate_tools.english.claims.claim import Form
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.steps import is_step
from writegate_tools.english.claims.verbs import is_clause, is_past, tokens
from writegate_tools.text.words import phrases, table

_OUTPUT_LANGUAGES = table("text txt console output log logs plain plaintext diff terminal shell-session")
_COMMAND_LANGUAGES = table("bash sh shell zsh powershell sql suggestion")
_ADVISES = re.compile(
    r"(?:^|, |\b(?:can|to|then|just) )(?:run|try|use|apply|execute|reproduce)\b(?! \w+ed\b)"
    r"|\b(?:suggest|suggested|recommend|propose|proposed|example)\b",
    re.IGNORECASE,
)
_SHOWS = phrases("output, prints, printed, returned, result, results, got, failed with")
_NO_COMMAND = re.compile(r"(?im)^\s*(?:[=✓✔]|(?:ok|pass|fail)\b)|\b\d+ (?:tests? )?(?:passed|failed|passing|errors?)\b")
_COMMENT = re.compile(r"(?:^|\s)# (.*)")
_SENTENCE = re.compile(r"^[ \t]*([A-Z][a-z]+(?: [\w%,'-]+){2,40})\.?\r?$", re.MULTILINE)


def form_of_fence(content: str, info: str, lead_in: str) -> Form:
    language = "".join(info.lower().split()[:1])
    transcript = content.startswith("$ ") and "\n" in content
    prose = any(is_clause(sentence) for sentence in _SENTENCE.findall(content))
    prose |= any(is_past(word) for comment in _COMMENT.findall(content) for word in tokens(comment)[:3])
    lead = mask(lead_in)
    if transcript or prose or language in _OUTPUT_LANGUAGES or _SHOWS.search(lead) or _NO_COMMAND.search(content):
        return Form.OUTPUT
    advised = is_step(lead) or _ADVISES.search(lead)
    return Form.STEP if advised or (language in _COMMAND_LANGUAGES and "ran" not in lead.split()) else Form.OUTPUT


def is_given_as_output(content: str, info: str, lead_in: str) -> bool:
    """A block without such a sign may as well be an example or a drawing."""
    is_marked = "".join(info.lower().split()[:1]) in _OUTPUT_LANGUAGES - {"diff"} or _SHOWS.search(mask(lead_in))
    return bool(is_marked) and not re.search(
        r"[\u2190-\u21ff\u2500-\u257f]|(?i:example|would|should)", lead_in + content
    )
