"""pydantic-ai models that play a script. A step is a reply, or a function of what the model was last told."""

import re

from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def calls(tool, **arguments):
    return ToolCallPart(tool, arguments)


def key_in(told):
    return re.findall(r"Writegate source ([da]_\d+)", told)[-1]


def scripted(*steps, heard=None):
    def reply(messages, info):
        told = "\n".join(str(getattr(part, "content", "")) for part in messages[-1].parts)
        if heard is not None:
            heard.append(told)
        step = steps[sum(isinstance(message, ModelResponse) for message in messages)]
        step = step(told) if callable(step) else step
        return ModelResponse(parts=[TextPart(step) if isinstance(step, str) else step])

    return FunctionModel(reply)
