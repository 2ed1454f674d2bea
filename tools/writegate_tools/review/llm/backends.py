"""How a question is put to a language model, and the way that goes through pydantic-ai."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import BaseModel, ValidationError

from writegate_tools import limits
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Review, answer_form
from writegate_tools.review.llm.question import END_OF_SOURCES
from writegate_tools.review.loading import Loading
from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

if TYPE_CHECKING:
    from pydantic_ai import Agent, NativeOutput, ToolOutput, UserContent


_OUTPUT_TOKENS, _OUTPUT_TOKENS_OF_ANTHROPIC = 16_000, 32_000
"""A model's thinking counts against this. Some of OpenAI's models refuse a request that allows more."""
_TOKENS_KEPT, _MOST_CHARACTERS_IN_TOKEN = 8, 5


class UnfinishedReply(ReviewerError):
    """The model was still writing when it reached its limit of tokens."""


@dataclass(frozen=True)
class Reply:
    review: Review
    input_tokens: int | None = None
    output_tokens: int | None = None


class Backend(Protocol):
    repair: str

    @property
    def budget(self) -> int:
        """How many characters of evidence fit in one request."""

    def start(self) -> None: ...
    async def ready(self) -> None: ...
    async def ask(self, material: str) -> Reply: ...


def schema_for(material: str) -> dict[str, Any]:
    return _form_for(material).model_json_schema()


def _form_for(material: str) -> type[BaseModel]:
    return answer_form([claim["id"] for claim in json.loads(material)["claims"]])


def reply_in(text: str, speaker: str, input_tokens: int | None = None, output_tokens: int | None = None) -> Reply:
    # Chat programs wrap JSON in a fence or a greeting.
    try:
        return Reply(
            Review.model_validate_json(text[text.find("{") : text.rfind("}") + 1]), input_tokens, output_tokens
        )
    except ValidationError as error:
        problem = f"a malformed reply, `{shortened(text, 100)}`" if text.strip() else "an empty reply"
        raise ReviewerError(f"{speaker} gave {problem}") from error


class ModelBackend:
    repair = "check the model's name, its API key and base URL in the environment, and that the endpoint is up"
    budget = limits.EVIDENCE_CHARACTERS

    def __init__(self, name: str, variables: Mapping[str, str]) -> None:
        self._agent = Loading(f"the reviewer `{name}`", lambda: _agent(name, variables))
        self._is_anthropic = name.startswith("anthropic:")

    def start(self) -> None:
        self._agent.start()

    async def ready(self) -> None:
        await self._agent.result()

    async def ask(self, material: str) -> Reply:
        agent = await self._agent.result()
        from pydantic_ai.exceptions import OutputTokenLimitExceeded

        prompt = _with_cache_point(material) if self._is_anthropic else material
        try:
            result = await agent.run(prompt, output_type=_output(agent, _form_for(material)))
            review = Review.model_validate(result.output.model_dump())
        except OutputTokenLimitExceeded as error:
            raise UnfinishedReply("it reached its limit of tokens before the end of its answer") from error
        except Exception as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            detail = "" if cause is error else f" ({type(cause).__name__}: {shortened(str(cause), 120)})"
            raise ReviewerError(f"{type(error).__name__}: {shortened(str(error), 200)}{detail}") from error
        _require_whole(material, result.usage.input_tokens)
        return Reply(review, result.usage.input_tokens, result.usage.output_tokens)


def _require_whole(material: str, tokens_read: int) -> None:
    """A local server may cut a prompt to its context, or to half of it, and answer as if it had read it all."""
    at_a_limit = any(abs(tokens_read - 2**power) <= _TOKENS_KEPT for power in range(10, 16))
    if at_a_limit and len(" ".join(material.split())) > tokens_read * _MOST_CHARACTERS_IN_TOKEN:
        raise ReviewerError(
            f"the endpoint read only {tokens_read:,} tokens of {len(material):,} characters, so it cut the prompt; "
            "give it a larger context, or for Ollama use ollama:MODEL"
        )


def _agent(name: str, variables: Mapping[str, str]) -> "Agent[None, str]":
    import pydantic_ai
    from pydantic_ai.models import infer_model

    pydantic_ai.BANNER_ENABLED = False
    # Each provider reads variables of its own, and takes them as arguments under names of its own.
    os.environ.update(variables)
    # `openai:` means the Responses API, which most compatible servers lack. All of them have chat completions.
    if name.startswith("openai:") and os.environ.get("OPENAI_BASE_URL"):
        name = name.replace("openai:", "openai-chat:", 1)
    tokens = _OUTPUT_TOKENS_OF_ANTHROPIC if name.startswith("anthropic:") else _OUTPUT_TOKENS
    settings: pydantic_ai.ModelSettings = {"max_tokens": tokens, "timeout": limits.REVIEW_SECONDS}
    return pydantic_ai.Agent(infer_model(name), instructions=INSTRUCTIONS, model_settings=settings)


def _with_cache_point(material: str) -> "list[UserContent]":
    """Anthropic caches up to a marked block. With one block a source, the earlier ones still hit after a new read."""
    from pydantic_ai import CachePoint

    sources, end, rest = material.partition(f"\n{END_OF_SOURCES}")
    return [*(f"{line}\n" for line in sources.split("\n")), CachePoint(), end[1:] + rest]


def _output(agent: "Agent[None, str]", form: type[BaseModel]) -> "NativeOutput[BaseModel] | ToolOutput[BaseModel]":
    from pydantic_ai import NativeOutput, ToolOutput
    from pydantic_ai.models import Model

    # Small models keep to a schema that the server enforces, but not to a tool's.
    native = isinstance(agent.model, Model) and agent.model.profile.get("supports_json_schema_output")
    return NativeOutput(form) if native else ToolOutput(form)
