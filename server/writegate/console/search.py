"""The search box. Words are matched here, since neither database folds capitals beyond ASCII."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.session import Session

_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')
_RESTED_ON = "reliances JOIN sources ON sources.id = reliances.source"
# Each gives a decision's number and some text that belongs to it.
_TEXTS = (
    "SELECT decisions.id, text || ' ' || label || ' ' || surface FROM decisions JOIN tasks ON tasks.id = task"
    " WHERE decisions.id",
    "SELECT decision, tool FROM writes WHERE decision",
    "SELECT decision, note FROM marks WHERE decision",
    "SELECT decision, note FROM claim_marks WHERE decision",
    f"SELECT decision, substr(origin, 1, 2000) FROM {_RESTED_ON} WHERE decision",
    "SELECT decision, reason FROM reliances JOIN retractions USING (source) WHERE decision",
)


class Search:
    def __init__(self, query: str) -> None:
        self.conditions: list[tuple[str, int]] = []
        """For the terms that are keys, such as `v_12`."""
        self.words: list[str] = []
        for phrase, word in _TERM.findall(query):
            if number := number_in(word.lower(), "v"):
                self.conditions.append(("decisions.id = ?", number))
            elif number := number_in(word.lower(), "da"):
                self.conditions.append(("decisions.id IN (SELECT decision FROM reliances WHERE source = ?)", number))
            else:
                self.words.append(_folded(phrase or word))

    def among(self, db: Session, numbers: Sequence[int]) -> list[int]:
        """Those of the decisions that have every word."""
        if not (self.words and numbers):
            return list(numbers)
        texts: dict[int, str] = defaultdict(str)
        for select in _TEXTS:
            for number, text in db.rows(f"{select} IN ({', '.join('?' * len(numbers))})", *numbers):
                texts[number] += f"\n{_folded(text)}"
        return [number for number in numbers if all(word in texts[number] for word in self.words)]


def _folded(text: str) -> str:
    # `casefold` does not pair the dotted and the dotless i of Turkish with their capitals.
    return unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i").replace("\u0131", "i")
