"""A draft as claims, each with its offsets, kind, guess label and tags."""

from writegate_tools.claims.claim import Claim, Draft, Form, Passed
from writegate_tools.claims.split import split_draft
from writegate_tools.claims.tags import tag_for

__all__ = ["Claim", "Draft", "Form", "Passed", "split_draft", "tag_for"]
