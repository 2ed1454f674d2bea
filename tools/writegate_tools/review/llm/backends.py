"""Two ways to put a question to a language model."""

import json
import os
import shlex
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Protocol

from pydantic import BaseModel, ValidationError

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.review.llm.program import run_program
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Review, answer_form
from writegate_tools.review.llm.question import END_OF_SOURCES
from writegate_tools.review.loading import Loading
from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

if TYPE_CHECKING:
    from pydantic_ai import Agent, NativeOutput, ToolOutput, UserContent


_OUTPUT_TOKENS, _OUTPUT_TOKENS_OF_ANTHROPIC = 16_000, 32_000
"""A model's thinking counts against this. Some of OpenAI's models refuse a request that allows more."""


@dataclass(frozen=True)
class Reply:
    review: Review
    input_tokens: int | None = None
    output_tokens: int | None = None


class Backend(Protocol):
    repair: str
    budget: int
    """How many characters of evidence fit in one request."""

    def start(self) -> None: ...
    async def ready(self) -> None: ...
    async def ask(self, material: str) -> Reply: ...


class ModelBackend:
    repair = "check the model's name, its API key and base URL in the environment, and that the endpoint is up"
    budget = limits.EVIDENCE_CHARACTERS

    def __init__(self, name: str) -> None:
        self._agent = Loading(f"the reviewer `{name}`", lambda: _agent(name))
        self._is_anthropic = name.startswith("anthropic:")

    def start(self) -> None:
        self._agent.start()

    async def ready(self) -> None:
        await self._agent.result()

    async def ask(self, material: str) -> Reply:
        agent, ids = await self._agent.result(), [claim["id"] for claim in json.loads(material)["claims"]]
        prompt = _with_cache_point(material) if self._is_anthropic else material
        try:
            result = await agent.run(prompt, output_type=_output(agent, answer_form(ids)))
            review = Review.model_validate(result.output.model_dump())
            return Reply(review, result.usage.input_tokens, result.usage.output_tokens)
        except Exception as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            detail = "" if cause is error else f" ({type(cause).__name__}: {shortened(str(cause), 120)})"
            raise ReviewerError(f"{type(error).__name__}: {shortened(str(error), 200)}{detail}") from error


def _agent(name: str) -> "Agent[None, str]":
    import pydantic_ai
    from pydantic_ai.models import infer_model

    pydantic_ai.BANNER_ENABLED = False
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


@cache
def _schema() -> str:
    return json.dumps(answer_form().model_json_schema())


class CommandBackend:
    repair = "check that the program is on the PATH, reads a prompt on standard input and prints its answer"
    budget = limits.EVIDENCE_CHARACTERS

    def __init__(self, command: str) -> None:
        try:
            self._arguments = (
                [part.strip('"') for part in shlex.split(command, posix=False)]
                if os.name == "nt"
                else shlex.split(command)
            )
        except ValueError as error:
            raise InvalidInput(f"the reviewer's command cannot be read: {error}") from error
        if not self._arguments:
            raise InvalidInput("`command:` needs a program to run")

    def start(self) -> None:
        """There is nothing to load."""

    async def ready(self) -> None:
        """There is nothing to wait for."""

    async def ask(self, material: str) -> Reply:
        form = f"For `no_claim`, `id` and `verdict` are enough. The answer's schema:\n{_schema()}"
        reply = await run_program(self._arguments, f"{INSTRUCTIONS}\n\n{form}\n\nInput:\n{material}\n")
        # Chat programs wrap JSON in a fence or a greeting.
        try:
            return Reply(Review.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1]))
        except ValidationError as error:
            problem = f"a malformed reply, `{shortened(reply, 100)}`" if reply.strip() else "an empty reply"
            raise ReviewerError(f"`{self._arguments[0]}` gave {problem}") from error
