"""The examples' model: a real one when its key is set, and otherwise one that plays a script."""

import os
import re
from collections.abc import Callable

from pydantic_ai import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import Model
from pydantic_ai.models.function import AgentInfo, FunctionModel

REAL_MODELS = {"ANTHROPIC_API_KEY": "anthropic:claude-sonnet-4-6", "OPENAI_API_KEY": "openai:gpt-5"}
Reply = str | ToolCallPart


def model_or_script(*script: Reply | Callable[[str], Reply]) -> Model | str:
    """A step that is a function is given the key of the latest source or report."""
    for key, model in REAL_MODELS.items():
        if os.environ.get(key):
            return os.environ.get("EXAMPLE_MODEL", model)

    def reply(messages: list[ModelMessage], _info: AgentInfo) -> ModelResponse:
        told = [str(getattr(part, "content", "")) for message in messages for part in message.parts]
        if "Writegate refused" in told[-1]:
            print(told[-1], end="\n\n")
        step = script[sum(isinstance(message, ModelResponse) for message in messages)]
        step = step(re.findall(r"Writegate source (\w+)", "\n".join(told))[-1]) if callable(step) else step
        return ModelResponse(parts=[TextPart(step) if isinstance(step, str) else step])

    return FunctionModel(reply)
