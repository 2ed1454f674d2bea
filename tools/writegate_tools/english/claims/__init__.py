"""A draft as claims, each with its offsets, kind, guess label and tags."""

from writegate_tools.english.claims.claim import Claim, Form, Split
from writegate_tools.english.claims.split import split_draft, split_text

__all__ = ["Claim", "Form", "Split", "split_draft", "split_text"]
