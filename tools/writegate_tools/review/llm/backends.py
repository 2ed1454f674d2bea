"""Two ways to put a question to a language model."""

import json
import os
import shlex
from typing import TYPE_CHECKING, Protocol

from pydantic import ValidationError

from writegate_tools.errors import InvalidInput
from writegate_tools.review.llm.program import run_program
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Review, review_of
from writegate_tools.review.loading import Loading
from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

if TYPE_CHECKING:
    from pydantic_ai import Agent, NativeOutput, ToolOutput


class Backend(Protocol):
    repair: str

    def start(self) -> None: ...
    async def ready(self) -> None: ...
    async def ask(self, material: str) -> Review: ...


class ModelBackend:
    repair = "check the model's name, its API key and base URL in the environment, and that the endpoint is up"

    def __init__(self, name: str) -> None:
        self._agent = Loading(f"the reviewer `{name}`", lambda: _agent(name))

    def start(self) -> None:
        self._agent.start()

    async def ready(self) -> None:
        await self._agent.result()

    async def ask(self, material: str) -> Review:
        agent = await self._agent.result()
        try:
            return (await agent.run(material, output_type=_output(agent, review_of(material)))).output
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
    return pydantic_ai.Agent(infer_model(name), instructions=INSTRUCTIONS, model_settings={"max_tokens": 4000})


def _output(agent: "Agent[None, str]", form: type[Review]) -> "NativeOutput[Review] | ToolOutput[Review]":
    from pydantic_ai import NativeOutput, ToolOutput
    from pydantic_ai.models import Model

    # Small models keep to a schema that the server enforces, but not to a tool's.
    native = isinstance(agent.model, Model) and agent.model.profile.get("supports_json_schema_output")
    return NativeOutput(form) if native else ToolOutput(form)


class CommandBackend:
    repair = "check that the program is on the PATH, reads a prompt on standard input and prints its answer"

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

    async def ask(self, material: str) -> Review:
        schema = json.dumps(Review.model_json_schema())
        form = f"Answer with one JSON object of this schema and nothing else:\n{schema}"
        reply = await run_program(self._arguments, f"{INSTRUCTIONS}\n\n{form}\n\nInput:\n{material}\n")
        # Chat programs wrap JSON in a fence or a greeting.
        try:
            return Review.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
        except ValidationError as error:
            problem = f"a malformed reply, `{shortened(reply, 100)}`" if reply.strip() else "an empty reply"
            raise ReviewerError(f"`{self._arguments[0]}` gave {problem}") from error
