"""A quote or a query with which an author points at the evidence for a claim."""

import re
from dataclasses import dataclass

from writegate_tools.text.words import normalised

_FOOTNOTE_MARK = re.compile(r"\[\^\d+\]")


@dataclass(frozen=True)
class Proof:
    claim: str
    """Normalised, without tags."""
    sources: tuple[str, ...] = ()
    quote: str = ""
    query: str = ""

    def is_for(self, words: str) -> bool:
        """A proof may have been given for a longer text of which these words are a part."""
        return _contains(self.claim, normalised(_FOOTNOTE_MARK.sub("", words)))

    def is_within(self, words: str) -> bool:
        return _contains(normalised(words), self.claim)


def _contains(text: str, words: str) -> bool:
    return bool(words and words in text and re.search(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", text))
