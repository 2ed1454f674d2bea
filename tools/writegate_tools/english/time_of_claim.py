"""Whether a claim is about now. Words cannot tell "the limit is 5 s" from "the lag is 7 s", but the evidence can."""

import re

from writegate_policies import Kind, Provenance
from writegate_tools.english.claims import Claim
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.kinds import NOW
from writegate_tools.evidence import Record, Source
from writegate_tools.evidence.readers.diffs import CHANGES, FILES
from writegate_tools.evidence.readers.running_text import LOG
from writegate_tools.text.words import FUNCTION_WORDS, phrases, words

_ONGOING = re.compile(r"\b(?:is|are|am)(?: not)? \w+ing\b")
_HISTORY = re.compile(r"\bgit (?:show|log|diff|blame)\b")
_ABOUT_THE_RECORD = phrases("shows, show, showing, records, lists, contains, mentions, log, logs, output, trace")


def says_now(claim: Claim) -> bool:
    """Whether its words alone make it so."""
    is_a_count_of_now = claim.present and claim.kind is Kind.COUNT and NOW.search(mask(claim.statement))
    return claim.kind is Kind.STATE or bool(is_a_count_of_now)


def can_change(claim: Claim, source: Source, records: list[Record]) -> bool:
    """Whether a claim in the present tense rests on a measurement."""
    if not claim.present or claim.kind not in (Kind.FACT, Kind.COUNT):
        return False
    if not source.is_reading or _HISTORY.search(source.origin) or any(r.group in (CHANGES, FILES) for r in records):
        return False
    if _ONGOING.search(claim.statement):
        return True
    if any(record.group == LOG for record in records):
        return not _ABOUT_THE_RECORD.search(claim.statement)
    # What a person wrote in a message or a note is mostly not a measurement, unless it was read as one.
    return source.provenance is Provenance.LIVE or not records or not all(map(_is_prose, records))


def _is_prose(record: Record) -> bool:
    said = words(str(record))
    return (
        record.is_text
        and record.group != LOG
        and sum(word.lower() in FUNCTION_WORDS for word in said) >= max(2, len(said) // 5)
    )
