"""A draft and its evidence as the JSON that a language model reads."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from writegate_policies import Provenance
from writegate_tools.draft.parts import Part
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.evidence.quotes import plain_text
from writegate_tools.review.reviewer import fingerprint
from writegate_tools.submission import Submission

END_OF_SOURCES = "],\n"
_SHORTEST_NOT_REPEATED = 200
_PROOFS_FOR_A_PART = 3
_ROWS_IN_ANSWER = 20


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A source as the reviewer gets it."""

    source: Source
    provenance: Provenance
    facts: Mapping[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.source.key

    @cached_property
    def text(self) -> str:
        return plain_text(self.source).text

    @cached_property
    def digest(self) -> str:
        """The same for the same reading, whatever its key and its time."""
        return fingerprint(self.source.origin, self.source.content, self.provenance, json.dumps(self.facts))

    def entry(self, content: str, origin: str | None = None) -> dict[str, Any]:
        return {
            "key": self.key,
            "origin": self.source.origin if origin is None else origin,
            "provenance": self.provenance.value,
            "read_at": self.source.observed_at.isoformat(timespec="seconds"),
            **self.facts,
            "content": content,
        }


@dataclass(frozen=True, eq=False)
class Asked:
    """A part that the reviewer must judge."""

    id: int
    part: Part
    text: str
    scope: Sequence[Exhibit]
    proofs: Sequence[Mapping[str, Any]] = ()

    @cached_property
    def digest(self) -> str:
        """The same for the same words in the same setting, wherever they stand in a draft."""
        tagged = (exhibit.digest for exhibit in self.scope if self.part.tags)
        return fingerprint(self.part.text, self.part.lead_in, *self.part.headings, json.dumps(self.proofs), *tagged)


@dataclass(frozen=True)
class Shown:
    """What one request holds of the evidence."""

    sources: Sequence[Mapping[str, Any]]
    left_out: Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Question:
    draft: str
    parts: Sequence[Asked]
    exhibits: Sequence[Exhibit]
    """Oldest first, and each distinct reading once."""
    steps_need_support: bool = False
    first_shown: Sequence[Exhibit] = ()
    """The work record, which goes before other evidence where not all of it fits."""

    @cached_property
    def whole(self) -> Shown:
        first: dict[str, str] = {}
        entries = []
        for exhibit in self.exhibits:
            holder = first.setdefault(exhibit.text, exhibit.key)
            is_repeated = holder != exhibit.key and len(exhibit.text) >= _SHORTEST_NOT_REPEATED
            entries.append(exhibit.entry(f"[the same as in {holder}]" if is_repeated else exhibit.text))
        return Shown(entries)

    def material(self, parts: Sequence[Asked], shown: Shown) -> str:
        """The sources come first, a line each, so that a provider's cache can serve a later request."""
        keys = {entry["key"] for entry in shown.sources}
        claims = (
            {"id": asked.id, "claim": asked.text, "sources": [e.key for e in asked.scope if e.key in keys]}
            | ({"proofs": asked.proofs} if asked.proofs else {})
            for asked in parts
        )
        left_out = "" if shown.left_out is None else f'"left_out":{_json(shown.left_out)},\n'
        return (
            f'{{"sources":[\n{_lines(shown.sources)}{END_OF_SOURCES}{left_out}'
            f'"steps_need_support":{_json(self.steps_need_support)},\n'
            f'"draft":{_json(self.draft)},\n"claims":[\n{_lines(claims)}]}}'
        )


def question_of(submission: Submission) -> Question:
    draft, masks = submission.draft, submission.masks
    sources = dict.fromkeys([*submission.visible.seen, *submission.visible.originals(draft.keys)])
    exhibits = {
        source: Exhibit(source, submission.freshness.class_of(source, False), submission.work.describe(source))
        for source in sorted(sources, key=lambda s: (s.task is not None, s.observed_at, int(s.key[2:])))
    }
    newest = {exhibit.digest: exhibit for exhibit in exhibits.values()}
    distinct = [exhibit for exhibit in exhibits.values() if newest[exhibit.digest] is exhibit]

    def scope(tags: Sequence[str]) -> list[Exhibit]:
        cited = submission.cited(tags)
        with_repeats = (*cited, *filter(None, map(submission.superseded.get, cited)))
        digests = {exhibits[source].digest for source in with_repeats}
        return [exhibit for exhibit in distinct if exhibit.digest in digests]

    scopes = {tags: scope(tags) for tags in {part.tags for part in draft.parts}}
    parts = [
        Asked(number, part, masks(part.text), scopes[part.tags], _proofs_for(submission, part))
        for number, part in enumerate(draft.parts, 1)
    ]
    work = [exhibit for exhibit in distinct if submission.work.holds(exhibit.source)]
    return Question(masks(draft.clean_text), parts, distinct, submission.level.recommendations == "supported", work)


def _proofs_for(submission: Submission, part: Part) -> list[dict[str, Any]]:
    given = dict.fromkeys(p for p in submission.proofs if p.is_for(part.text) or p.is_within(part.text))
    shown = (_proof(proof, submission.cited(part.tags)) for proof in list(given)[-_PROOFS_FOR_A_PART:])
    return [submission.masks.throughout(proof) for proof in shown if proof]


def _proof(proof: Proof, sources: Sequence[Source]) -> dict[str, Any]:
    shown: dict[str, Any] = {"quote": proof.quote} if proof.quote else {}
    if proof.query:
        # Few drafts have a query, and the SQL parser is slow to import.
        from writegate_tools.evidence.queries import run_query

        try:
            rows = run_query(proof.query, sources).rows
        except ProofError:
            return shown
        shown |= {"query": proof.query, "answer": rows[:_ROWS_IN_ANSWER], "rows": len(rows)}
    return shown


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _lines(values: Iterable[object]) -> str:
    """The comma opens a line, so that a line stays the same when another is added after it."""
    return "".join(f"{',' * bool(at)}{_json(value)}\n" for at, value in enumerate(values))
