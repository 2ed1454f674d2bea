"""A reviewer from its name."""

from dataclasses import dataclass, field
from pathlib import Path

from writegate_tools.errors import InvalidInput
from writegate_tools.review.llm import ollama
from writegate_tools.review.llm.access import Access, address_in, variables_for
from writegate_tools.review.llm.agent_programs import PROGRAMS
from writegate_tools.review.llm.backends import Backend, ModelBackend
from writegate_tools.review.llm.command import CommandBackend
from writegate_tools.review.llm.reviewer import LlmReviewer
from writegate_tools.review.reviewer import Memo, Reviewer


@dataclass(frozen=True)
class ReviewerOptions:
    model_folder: Path | None = None
    thresholds: Path | None = None
    access: Access = field(default_factory=dict, repr=False)


def make_reviewer(name: str, memo: Memo, options: ReviewerOptions) -> Reviewer:
    if name != "local":
        return LlmReviewer(name, _backend(name, variables_for(name, options.access)), memo)
    # A process that uses a language model has no need of this code, or of its memory.
    from writegate_tools.review.local.reviewer import LocalReviewer

    return LocalReviewer(memo, options.model_folder, options.thresholds)


def _backend(name: str, variables: dict[str, str]) -> Backend:
    prefix, _, rest = name.partition(":")
    if prefix == "command":
        return CommandBackend(rest, variables)
    if prefix in PROGRAMS:
        return PROGRAMS[prefix](rest, variables)
    if not rest:
        known = "`local`, `claude-code`, `codex`, `PROVIDER:MODEL` or `command:PROGRAM`"
        raise InvalidInput(f"unknown reviewer `{name}`; use {known}")
    if prefix == "ollama" or (prefix == "openai" and address_in(variables).rstrip("/").endswith(f":{ollama.PORT}/v1")):
        return ollama.OllamaBackend(rest, variables)
    return ModelBackend(name, variables)
