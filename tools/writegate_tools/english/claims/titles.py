"""Headings and lead-ins: which of them state a fact, and what they say about the items under them."""

import re

from writegate_tools.english.claims.embedded import HARM
from writegate_tools.english.claims.forms import is_question
from writegate_tools.english.claims.steps import is_step
from writegate_tools.english.claims.verbs import first_verb, is_clause, is_foreign_sentence, reports_status, tokens
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import claimed_values
from writegate_tools.text.words import phrases, table

_TOPIC_OPENERS = table("what how why when where who if to")
# A title passes as the name of a section only by its last noun. "Backward compatible" has no verb either.
_SECTIONS = table("""
    summary overview background context description motivation problem cause fix solution approach design plan impact
    status update report review timeline postmortem runbook response checklist triage handover handoff audit recap test
    usage setup rollback rollout cleanup follow-up work scope risk note change result output log example detail step
    evidence analysis history state incident issue ticket release cluster environment service database procedure guide
    link file reference question option item finding action command cost owner draft comment request message list check
""")
_LISTED, _HOW_LISTED = table("changes files steps actions"), table("made changed modified taken affected needed")
_NOUN_ENDING = re.compile(r"(?:[^su]s|ion|ment|ing|ity|ance|ence|ure|\d|`|xxx)$")
_PRAISES = re.compile(r"\w(?:ed|er|est|ly|less|-free)$|^(?:full|complete|total|successful|safe|stable|clean)$")
_MODIFIES = re.compile(r" (?:of|for|in|on|to|from|about|by|with|since|after|before) | ?[(:—–]")
_QUANTIFIERS = table("no all zero none nothing")
_DOCUMENTS = phrases("""
    summary, report, update, review, timeline, postmortem, notes, runbook, response, checklist, troubleshooting, details
""")
_DETAILS_FOLLOW = re.compile(r",? (?:with the following \w+|as follows)\W*$", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"\b(?:is|are|was|were|to|of|in|on|for|by|includes?|contains?)\W*$|\bthe following\b", re.I)
_REQUEST = phrases("please, let me know, i need, i'll need, i will need, would you like, you can either")
_OPTIONS = phrases("options, alternatives, choices")


def names_a_topic(masked: str) -> bool:
    """Whether a title only says what follows, as "Test plan", "Files changed" and "How to roll back" do."""
    words = tokens(_MODIFIES.split(masked.strip("#*_: "), maxsplit=1)[0])
    if len(tokens(masked)) < 2 or not words or words[0] in _TOPIC_OPENERS or _is_a_section_with_a_participle(words):
        return True
    if words[0].partition("-")[0] in _QUANTIFIERS:
        return False
    is_known = words[-1].removesuffix("s") in _SECTIONS or words[-1] in _SECTIONS
    return is_known or (bool(_NOUN_ENDING.search(words[-1])) and not any(map(_PRAISES.search, words[:-1])))


def _is_a_section_with_a_participle(words: list[str]) -> bool:
    return len(words) == 2 and words[0] in _LISTED and words[1] in _HOW_LISTED


def title_asserts(statement: str, masked: str) -> bool:
    words = tokens(masked)
    if not words or _is_a_section_with_a_participle(words):
        return False
    verb = first_verb(masked)
    if words[0] in _TOPIC_OPENERS:
        # "What changed" is a topic, and "How the job deleted the table" says that it did.
        return bool(verb and verb.past and verb.position > 1 and words[verb.position + 1 :][1:])
    has_predicate = verb is not None and (verb.position > 0 or bool(re.match(r" (?:the|all|\d)", masked[verb.end :])))
    measured = any(
        isinstance(value, Quantity) and (value.units or re.match(r" [a-z ]*[a-z]s\b", statement[value.end :]))
        for value in claimed_values(statement)
        if not re.search(r"\d\.\d+\.|\b[A-Z#]\S* ?\d+$", statement[: value.end])
    )
    labelled_value = re.match(r"(?:root cause|cause|impact|status|result|severity)\W*: \W*\w", masked, re.IGNORECASE)
    alarming = len(words) > 1 and (words[0] in _QUANTIFIERS or (HARM.search(masked) and not _DOCUMENTS.search(masked)))
    stated = has_predicate or reports_status(masked) or is_foreign_sentence(masked)
    return bool(stated or measured or labelled_value or alarming)


def without_pointer(statement: str) -> str:
    return _DETAILS_FOLLOW.sub("", statement) or statement


def is_completed_by(lead_in: str, item: str) -> bool:
    """Whether the two only make a claim together, as "The following pods crashed:" and "api-1" do."""
    left_open = len(lead_in) < 200 and is_clause(lead_in) and _LEFT_OPEN.search(without_pointer(lead_in))
    only_points = re.match(r"here\b|the (?:details|steps) are\b", lead_in, re.IGNORECASE)
    fragment = bool(item) and not is_clause(item) and not is_step(item) and not is_question(item)
    return bool(left_open) and not only_points and fragment and lead_in.endswith(":") and not is_step(lead_in)


def is_option(lead_in: str, item: str) -> bool:
    """Whether the item is one of the things that its lead-in asks for, or offers to choose from."""
    offers = is_question(lead_in) or _REQUEST.search(lead_in) or (_OPTIONS.search(lead_in) and not is_clause(lead_in))
    return bool(offers) and not (is_clause(item) or re.search(r"\d|: \S", item) or is_foreign_sentence(item))
