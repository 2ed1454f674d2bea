"""Tier 2: a skeptical second reader for what the gate could not decide."""

from writegate_tools.review.choice import ReviewerOptions, make_reviewer
from writegate_tools.review.reviewer import Memo, Reviewer, ReviewerError

__all__ = ["Memo", "Reviewer", "ReviewerError", "ReviewerOptions", "make_reviewer"]
