"""Hiding the parts of a text that are not the author's own grammar. Every offset stays where it was."""

import re

from writegate_tools.text.values import CODE_SPAN

_QUOTED = re.compile(r"\"[^\"\n]{1,400}\"|“[^”\n]{1,400}”|https?://[^\s)]*[^\s).,;?]")
_NEW_SENTENCE = re.compile(r"[*_]{0,2} [A-Z][a-z]")


def mask(text: str) -> str:
    """The text with code, quotations and addresses as runs of `X`."""
    hidden = CODE_SPAN.sub(lambda span: "`" + "X" * (len(span[0]) - 2) + "`", text)
    return _QUOTED.sub(_hidden_quotation, hidden)


def _hidden_quotation(quoted: re.Match[str]) -> str:
    ends_sentence = quoted[0].endswith(('."', ".”")) and _NEW_SENTENCE.match(quoted.string, quoted.end())
    return "X" * (len(quoted[0]) - 1) + ("." if ends_sentence else "X")
