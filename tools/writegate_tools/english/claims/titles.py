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
_QUANTIFIERS = table("no all zero none nothing")
_DOCUMENTS = phrases("""
    summary, report, update, review, timeline, postmortem, notes, runbook, response, checklist, troubleshooting, details
""")
_DETAILS_FOLLOW = re.compile(r",? (?:with the following \w+|as follows)\W*$", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"\b(?:is|are|was|were|to|of|in|on|for|by|includes?|contains?)\W*$|\bthe following\b", re.I)
_REQUEST = phrases("please, let me know, i need, i'll need, i will need, would you like, you can either")
_OPTIONS = re.compile(r"(?<!available )\b(?:options|alternatives|choices)\b(?! available)", re.IGNORECASE)


def title_asserts(statement: str, masked: str) -> bool:
    words = tokens(masked)
    if not words or words[0] in _TOPIC_OPENERS:
        return False
    verb = first_verb(masked)
    has_predicate = verb is not None and (verb.position > 0 or bool(re.match(r" (?:the|all|\d)", masked[verb.end :])))
    # "Changes made" and "Steps taken" name a section.
    names_section = (
        len(words) == 2 and verb is not None and verb.word in ("made", "found", "affected", "needed", "used")
    )
    measured = any(
        isinstance(value, Quantity) and (value.units or re.match(r" [a-z ]*[a-z]s\b", statement[value.end :]))
        for value in claimed_values(statement)
        if not re.search(r"\d\.\d+\.|\b[A-Z#]\S* ?\d+$", statement[: value.end])
    )
    labelled_value = re.match(r"(?:root cause|cause|impact|status|result|severity)\W*: \W*\w", masked, re.IGNORECASE)
    alarming = len(words) > 1 and (words[0] in _QUANTIFIERS or (HARM.search(masked) and not _DOCUMENTS.search(masked)))
    stated = (has_predicate and not names_section) or reports_status(masked) or is_foreign_sentence(masked)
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
