"""A tool's or an agent's result as text, and with Writegate's note added for the model."""

from dataclasses import replace
from typing import Any

from pydantic_ai.messages import ToolReturn, ToolReturnPart


def text_of(result: Any) -> str:
    if isinstance(result, ToolReturn):
        extra = [result.content] if isinstance(result.content, str) else result.content or []
        return "\n".join([text_of(result.return_value), *(part for part in extra if isinstance(part, str))])
    part = ToolReturnPart("", result)
    # Said in words, so that an image is not taken for an empty result.
    unread = [f"[{file.kind} content, which Writegate cannot read]" for file in part.files]
    return "\n".join([part.model_response_str(), *unread])


def with_note(result: Any, note: str) -> Any:
    if not note:
        return result
    if isinstance(result, ToolReturn):
        return replace(result, return_value=with_note(result.return_value, note))
    part = ToolReturnPart("", result)
    text = f"{part.model_response_str()}\n\n{note}"
    return [text, *part.files] if part.files else text
