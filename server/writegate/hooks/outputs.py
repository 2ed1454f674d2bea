"""A tool's result as the agent saw it, out of the wrapping that each host gives it."""

import json
from dataclasses import dataclass
from typing import Any

_STREAMS = ("stdout", "output", "stderr")
_TEXTS = ("text_result_for_llm", "textResultForLlm", "content", "result")
_UNFINISHED = "[output truncated: the call was stopped before it finished]"


@dataclass(frozen=True)
class Output:
    text: str | None
    """None where the host did not pass the result on, which must not look like an empty one."""
    failed: bool | None = False
    ran: bool = True


def decoded(value: Any) -> Any:
    try:
        return json.loads(value, strict=False) if isinstance(value, str) and value.lstrip()[:1] in '{["' else value
    except (ValueError, RecursionError):
        return value


def failure_in(fields: dict[str, Any]) -> Output:
    text, kind = str(fields.get("error") or fields.get("error_message") or ""), fields.get("failure_type")
    # Cursor reports a refusal as a failure, and the refusal quotes the agent's claims.
    if kind == "permission_denied" or "Writegate refused" in text:
        return Output(None, ran=False)
    if kind == "timeout" or fields.get("is_interrupt"):
        return Output(f"{text}\n{_UNFINISHED}", None)
    return Output(text, True)


def output_in(result: Any, from_server: bool) -> Output:
    if from_server and isinstance(inner := decoded(result), dict) and _are_blocks(inner.get("content")):
        result = inner
    if not isinstance(result, dict):
        return Output(_text(result))
    if _are_blocks(result.get("content")):
        structured = result.get("structuredContent")
        return Output(_text(result["content"]) or _text(structured), bool(result.get("isError")))
    if from_server:
        return Output(_text(result.get(_TEXTS[0], result)))
    if result.keys() & {*_STREAMS, "exitCode"}:
        return _from_shell(result)
    if isinstance(file := result.get("file"), dict):
        return Output(_from_file(file))
    if text := next((result[name] for name in _TEXTS if isinstance(result.get(name), str)), None):
        status = result.get("code")
        return Output(f"HTTP {status}\n{text}" if status not in (None, 200) else text)
    # Cursor gives a file's text to `beforeReadFile`, and only its length afterwards.
    return Output(None if "content_length" in result else _text(result))


def _from_shell(result: dict[str, Any]) -> Output:
    if result.get("backgroundTaskId") or result.get("isImage"):
        return Output(None)
    text = "\n".join(str(result[name]).rstrip("\n") for name in _STREAMS if result.get(name))
    if result.get("interrupted"):
        return Output(f"{text}\n{_UNFINISHED}", None)
    if result.get("persistedOutputPath"):
        text += "\n[output truncated]"
    status = result.get("exitCode") or result.get("exit_code")
    return Output(f"Exit code {status}\n{text}", True) if status else Output(text)


def _from_file(file: dict[str, Any]) -> str | None:
    if not isinstance(content := file.get("content"), str):
        return _text(file["cells"]) if "cells" in file else None
    shown, total = file.get("numLines"), file.get("totalLines")
    is_part = isinstance(shown, int) and isinstance(total, int) and shown < total
    return f"{content}\n[output truncated: only a part of the file was read]" if is_part else content


def _are_blocks(value: Any) -> bool:
    kinds = ("text", "image", "audio", "resource", "resource_link")
    return isinstance(value, list) and all(isinstance(block, dict) and block.get("type") in kinds for block in value)


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if value and _are_blocks(value):
        parts = [block["resource"] if isinstance(block.get("resource"), dict) else block for block in value]
        return "\n".join(str(part["text"]) for part in parts if "text" in part) or None
    return json.dumps(value, ensure_ascii=False)
