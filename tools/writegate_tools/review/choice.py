"""A reviewer from its name."""

from dataclasses import dataclass
from pathlib import Path

from writegate_tools.errors import InvalidInput
from writegate_tools.review.llm.backends import CommandBackend, ModelBackend
from writegate_tools.review.llm.reviewer import LlmReviewer
from writegate_tools.review.local.reviewer import LocalReviewer
from writegate_tools.review.reviewer import Memo, Reviewer


@dataclass(frozen=True)
class ReviewerOptions:
    model_folder: Path | None = None
    thresholds: Path | None = None


def make_reviewer(name: str, memo: Memo, options: ReviewerOptions) -> Reviewer:
    if name == "local":
        return LocalReviewer(memo, options.model_folder, options.thresholds)
    if name.startswith("command:"):
        return LlmReviewer(name, CommandBackend(name.removeprefix("command:")), memo)
    if ":" not in name:
        raise InvalidInput(f"unknown reviewer `{name}`; use `local`, `PROVIDER:MODEL` or `command:PROGRAM`")
    return LlmReviewer(name, ModelBackend(name), memo)
