"""Finding the records that are worth a close look, with TF-IDF."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from writegate_tools.evidence.records import Record
from writegate_tools.text.words import stems

_TOKEN = re.compile(r"[^\W_]+(?:[-_.,:/][^\W_]+)*")


def search_terms(text: str) -> set[str]:
    """Stems, and each token that has a digit, both whole and in parts."""
    terms = set(stems(text))
    for token in _TOKEN.findall(text.casefold()):
        if not token.isalpha():
            plain = re.sub(r"(?<=\d),(?=\d{3})|\.0+$", "", token)
            terms.update((plain, *re.split(r"[-_/,]", plain), *re.findall(r"(?<![\d:])\d\d:\d\d|\d+", plain)))
    return terms


class Index:
    def __init__(self, records: Sequence[Record]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._size = len(records)
        self._columns: dict[str, int] = {}
        terms = [
            search_terms(
                " ".join(f"{field.name} {field.value} {field.meaning}" for field in (*record.context, *record.fields))
            )
            for record in records
        ]
        if any(terms):
            vectorizer = TfidfVectorizer(analyzer=list, norm=None, dtype=np.float32)
            self._matrix = vectorizer.fit_transform(terms).tocsc()
            self._columns = vectorizer.vocabulary_

    def frequency(self, term: str) -> int:
        """How many records have the term."""
        column = self._columns.get(term)
        return 0 if column is None else int(self._matrix.indptr[column + 1] - self._matrix.indptr[column])

    def best(self, terms: Iterable[str], limit: int) -> list[tuple[float, int]]:
        """Scores and positions. Between equals the later record wins, since logs put the newest last."""
        scores = np.zeros(self._size)
        for column in sorted(self._columns[term] for term in terms if term in self._columns):
            rows = slice(self._matrix.indptr[column], self._matrix.indptr[column + 1])
            scores[self._matrix.indices[rows]] += self._matrix.data[rows]
        return [(float(scores[at]), int(at)) for at in np.argsort(scores, kind="stable")[::-1][:limit]]
