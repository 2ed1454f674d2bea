"""The proofs that the authors of refused drafts gave, one draft a line."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from writegate.evaluation.cases import Case, read_lines
from writegate_tools.cite import Request
from writegate_tools.errors import InvalidInput

# No word boundary at the end, since a table's name is its source's key and a suffix.
_KEY = re.compile(r"\bd_\d+")


class GivenProof(BaseModel):
    model_config = ConfigDict(extra="forbid")

    claim: str
    sources: list[str] = []
    quote: str | None = None
    query: str | None = None

    def request(self, keys: Sequence[str]) -> Request:
        """A quote is a source's own words, so a key in it stays as it is."""
        real = numbered(keys)
        sources = tuple(rekeyed(key, real) for key in self.sources)
        return Request(rekeyed(self.claim, real), sources, self.quote or "", rekeyed(self.query or "", real))


class Answer(BaseModel):
    id: str
    proofs: list[GivenProof]


Proofs = Mapping[str, Sequence[GivenProof]]


def numbered(keys: Sequence[str]) -> dict[str, str]:
    """From the key that each source would have in an empty ledger, to the one that it has."""
    return {f"d_{number}": key for number, key in enumerate(keys, 1)}


def rekeyed(text: str, keys: Mapping[str, str]) -> str:
    return _KEY.sub(lambda key: keys.get(key[0], key[0]), text)


def require_distinct_ids(cases: Sequence[Case]) -> None:
    if repeated := [name for name, count in Counter(case.id for case in cases).items() if count > 1]:
        raise InvalidInput(f"proofs are matched to cases by `id`, and several cases have the id `{repeated[0]}`")


def load_proofs(file: Path, cases: Sequence[Case]) -> Proofs:
    """The file may also hold proofs for other cases."""
    require_distinct_ids(cases)
    proofs: dict[str, list[GivenProof]] = {}
    for _, answer in read_lines(file, Answer):
        proofs.setdefault(answer.id, []).extend(answer.proofs)
    if proofs and not any(case.id in proofs for case in cases):
        raise InvalidInput(f"no `id` in `{file}` is that of a case")
    return proofs
