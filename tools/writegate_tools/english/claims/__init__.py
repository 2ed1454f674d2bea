"""A draft as claims, each with its offsets, kind, guess label and tags."""

from writegate_tools.draft.tags import tag_for
from writegate_tools.english.claims.claim import Claim, Draft, Form, Passed
from writegate_tools.english.claims.split import split_draft

__all__ = ["Claim", "Draft", "Form", "Passed", "split_draft", "tag_for"]
