"""The JSON that an agent program prints around its answer. A failure is passed on in the program's own words."""

import json
from contextlib import suppress
from typing import Any

from writegate_tools.review.llm.backends import Reply, reply_in
from writegate_tools.review.llm.program import Output
from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

_CLAUDE_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CODEX_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "web_search")


def of_any(output: Output) -> Reply:
    """For a `command:`, which may be one of these programs."""
    types = [event.get("type") for event in _events(output)]
    if "result" in types:
        return of_claude_code(output)
    if "turn.completed" in types or "turn.failed" in types:
        return of_codex(output)
    return _bare(output)


def of_claude_code(output: Output) -> Reply:
    if not (results := [event for event in _events(output) if event.get("type") == "result"]):
        return _bare(output)
    result = results[-1]
    if output.status or result.get("is_error") or result.get("subtype", "success") != "success":
        raise _failure(output, result.get("result") or result.get("errors") or result.get("subtype"))
    answer = json.dumps(result["structured_output"]) if result.get("structured_output") else result.get("result")
    tokens = _count(result, *_CLAUDE_INPUT), _count(result, "output_tokens")
    return reply_in(str(answer or ""), f"`{output.program}`", *tokens)


def of_codex(output: Output) -> Reply:
    events = _events(output)
    last = {str(event.get("type")): event for event in events}
    if "turn.failed" in last:
        raise _failure(output, _part(last["turn.failed"], "error").get("message"))
    # An `error` in a turn that completes is a connection that was tried again.
    if "error" in last and (output.status or "turn.completed" not in last):
        raise _failure(output, last["error"].get("message"))
    if output.status or "turn.completed" not in last:
        return _bare(output)
    items = [_part(event, "item") for event in events if event.get("type") == "item.completed"]
    # No setting takes all of Codex's tools away, and a reviewer that uses one is obeying the material.
    if used := [item["type"] for item in items if item.get("type") in _CODEX_TOOLS]:
        raise ReviewerError(f"`{output.program}` used a tool ({used[0]}), so its answer does not count")
    answers = [str(item.get("text", "")) for item in items if item.get("type") == "agent_message"]
    tokens = (_count(last["turn.completed"], name) for name in ("input_tokens", "output_tokens"))
    return reply_in("".join(answers[-1:]), f"`{output.program}`", *tokens)


def _bare(output: Output) -> Reply:
    if output.status:
        # The cause comes last, and some programs print it on standard output.
        streams = (text.strip() for text in (output.stdout, output.stderr))
        said = "; ".join(text if len(text) <= 200 else f"…{text[-200:]}" for text in streams if text)
        raise ReviewerError(f"`{output.program}` exited with status {output.status}" + (said and f": {said}"))
    return reply_in(output.stdout, f"`{output.program}`")


def _events(output: Output) -> list[dict[str, Any]]:
    """One object, a list of them, or one on each line."""
    values = []
    for texts in ([output.stdout], output.stdout.split("\n")):
        for text in texts:
            with suppress(ValueError, RecursionError):
                value = json.loads(text)
                values += value if isinstance(value, list) else [value]
        if values:
            break
    return [value for value in values if isinstance(value, dict)]


def _part(event: dict[str, Any], name: str) -> dict[str, Any]:
    return part if isinstance(part := event.get(name), dict) else {}


def _count(event: dict[str, Any], *names: str) -> int:
    return sum(count for name in names if isinstance(count := _part(event, "usage").get(name), int))


def _failure(output: Output, words: object) -> ReviewerError:
    return ReviewerError(f"`{output.program}` said: {shortened(str(words or output.stderr or 'nothing'), 300)}")
