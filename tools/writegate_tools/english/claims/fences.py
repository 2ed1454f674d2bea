"""Whether a fenced block is shown as output, which must match a source, or offered as something to run."""

import re

from writegate_tools.english.claims.claim import Form
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.steps import is_step
from writegate_tools.english.claims.verbs import is_clause
from writegate_tools.text.words import phrases, table

_OUTPUT_LANGUAGES = table("text txt console output log logs plain plaintext diff terminal shell-session")
_COMMAND_LANGUAGES = table("bash sh shell zsh powershell sql suggestion")
_DIAGRAM_LANGUAGES = table("mermaid plantuml dot")
_ADVISES = re.compile(
    r"(?:^|, |\b(?:can|to|then|just) )(?:run|try|use|apply|execute|reproduce)\b(?! \w+ed\b)"
    r"|\b(?:suggest|suggested|recommend|propose|proposed|example)\b",
    re.IGNORECASE,
)
_SHOWS = phrases("output, prints, printed, ran, returned, result, got, failed with")
_SENTENCE = re.compile(r"^[ \t]*([A-Z][a-z]+(?: [\w%,'-]+){2,40})\.?\r?$", re.MULTILINE)


def form_of_fence(content: str, info: str, lead_in: str) -> Form:
    language = "".join(info.lower().split()[:1])
    if language in _DIAGRAM_LANGUAGES:
        return Form.STEP
    transcript = content.startswith("$ ") and "\n" in content
    prose = any(is_clause(sentence) for sentence in _SENTENCE.findall(content))
    if transcript or prose or language in _OUTPUT_LANGUAGES:
        return Form.OUTPUT
    lead = mask(lead_in)
    advised = (is_step(lead) or _ADVISES.search(lead)) and not _SHOWS.search(lead)
    return Form.STEP if advised or language in _COMMAND_LANGUAGES else Form.OUTPUT
