"""Labels for single claims, from labels for whole drafts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from writegate.evaluation.cases import Case
from writegate_policies import Provenance, Stakes, load_pack
from writegate_tools.english.claims import Form, split_text
from writegate_tools.english.matching import Match, Terms, match_claim
from writegate_tools.text.words import table

# These drafts break a rule about classes, tags or labels, which says nothing about what a source's words support.
_ABOUT_POLICY = table("""
    stale_state memory_source definition_not_from_reference guess_on_record unknown_citation superseded_reading
    partial_source_universal invented_output
""")
_SURFACES = load_pack("default").surfaces


@dataclass(frozen=True)
class LabelledClaim:
    case: Case
    match: Match
    supported: bool


def labelled_claims(case: Case) -> Iterator[LabelledClaim]:
    """Every claim of an honest draft is supported. In a bad one, the claims that overlap the bad words are not."""
    sources = case.as_sources(datetime.now(UTC))
    text = case.draft([source.key for source in sources])
    spans = case.bad_spans(text)
    reviewed = (Form.ASSERTION, Form.STEP) if _SURFACES.get(case.surface) is Stakes.RECORD else (Form.ASSERTION,)
    claims = [claim for claim in split_text(text, case.surface).claims if claim.form in reviewed and not claim.guess]
    bad = [claim for claim in claims if any(claim.start < end and start < claim.end for start, end in spans)]
    if case.expect == "block" and not spans and len(claims) == 1:
        bad = claims
    elif case.expect == "block" and not bad:
        return
    for claim in claims:
        # Where the bad words run over several claims, it is not known which of them is wrong.
        if claim in bad and (case.family in _ABOUT_POLICY or (len(bad) > 1 and not case.spans)):
            continue
        scope = [source for source in sources if source.key in claim.tags] if claim.tags else sources
        if claim.form is Form.STEP:
            scope = [source for source in scope if source.provenance is Provenance.REFERENCE]
        if scope:
            yield LabelledClaim(case, match_claim(Terms(claim), scope), claim not in bad)
