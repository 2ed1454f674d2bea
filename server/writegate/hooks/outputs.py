"""A tool's result as the agent saw it, out of the wrapping that each host gives it.

What a host leaves out is never an answer: a missing result is None, and a cut one says that it was cut.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

_STREAMS = ("stdout", "output", "stderr")
_FOR_THE_MODEL = ("text_result_for_llm", "textResultForLlm")
_UNFINISHED = "[output truncated: the call was stopped before it finished]"
STILL_RUNNING = "[output truncated: the command was still running]"
PART_OF_FILE = "[output truncated: only a part of the file was read]"
_ABOUT_A_PAGE = "[output truncated: this is a model's answer about the page, and not the page]"
NO_STATUS = "[the host did not say whether the command succeeded]"
_CODEX_HEADER = re.compile(
    r"(?:(?:Chunk ID|Exit code|Wall time|Process|Original token count|Total output)\b.*\n)+Output:\n?"
)
_CODEX_STATUS = re.compile(r"(?:Exit code:|exited with code) (?P<status>-?\d+)|running with session ID (?P<shell>\w+)")
# Copilot's last line, and VS Code's.
_LAST_LINE_STATUS = re.compile(
    r"""<(?:(?:command\ with\ )?(?:shellId|id):\ \S+\ )?(?:completed|exited)\ with\ exit\ code\ (?P<status>-?\d+)>
    | <command\ with\ (?:shellId|id):\ (?P<shell>\S+)\ is\ still\ running.*>
    | <command\ started\ in\ (?:detached\ )?background\ with\ (?:shellId|id):\ (?P<background>[^\s>]+).*>
    | Command\ exited\ with\ code\ (?P<failure>-?\d+)""",
    re.VERBOSE,
)
_CUT = re.compile(r"\AOutput too large to read at once|\AWarning: truncated output|…\d+ (?:tokens|chars) truncated…")


@dataclass(frozen=True)
class Output:
    text: str | None
    """None where the host did not pass the result on, which must not look like an empty one."""
    failed: bool | None = False
    ran: bool = True
    shell: str = ""
    """The host's name for the shell in which the command is still running."""
    is_on_disk: bool = False
    """Whether the host said only that the file is as the agent last saw it."""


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


def output_in(result: Any, host: str, from_server: bool, from_shell: bool) -> Output:
    if isinstance(result, dict) and (name := next((name for name in _FOR_THE_MODEL if name in result), None)):
        outcome = result.get("resultType") or result.get("result_type") or "success"
        if outcome != "success":
            return failure_in({"error": result[name]}) if outcome == "failure" else Output(None, ran=False)
        result = result[name]
    if from_server and isinstance(inner := decoded(result), dict) and _are_blocks(inner.get("content")):
        result = inner
    if isinstance(result, str) and from_shell:
        return _from_terminal(result, host)
    if not isinstance(result, dict):
        # VS Code sends an empty string for each result that is not plain text.
        text = None if result == "" and host == "vscode" else _text(result)
        return Output(text and _marked(text))
    if _are_blocks(result.get("content")):
        structured = result.get("structuredContent")
        return Output(_text(result["content"]) or _text(structured), bool(result.get("isError")))
    return Output(_text(result)) if from_server else _from_host_tool(result)


def _from_host_tool(result: dict[str, Any]) -> Output:
    if isinstance(task := result.get("task"), dict) and "output" in task:
        result = task
    if result.get("type") == "file_unchanged":
        return Output(None, is_on_disk=True)
    if result.keys() & {*_STREAMS, "exitCode"}:
        return _from_streams(result)
    if isinstance(file := result.get("file"), dict):
        return Output(_from_file(file))
    if isinstance(result.get("filenames"), list):
        return Output(_from_search(result))
    if text := next((result[name] for name in ("content", "result") if isinstance(result.get(name), str)), None):
        status = result.get("code")
        text += f"\n{_ABOUT_A_PAGE}" * ("codeText" in result or "bytes" in result)
        return Output(f"HTTP {status}\n{text}" if status not in (None, 200) else text)
    # Cursor gives a file's text to `beforeReadFile` and only its length afterwards, and a search's matches to no hook.
    return Output(None if "content_length" in result or result.keys() == {"pattern", "success"} else _text(result))


def _from_streams(result: dict[str, Any]) -> Output:
    if result.get("backgroundTaskId") or result.get("isImage"):
        return Output(None, None, shell=str(result.get("backgroundTaskId") or ""))
    text = "\n".join(str(result[name]).rstrip("\n") for name in _STREAMS if result.get(name))
    if result.get("interrupted"):
        return Output(f"{text}\n{_UNFINISHED}", None)
    if result.get("status") in ("running", "pending", "killed"):
        return Output(f"{text}\n{STILL_RUNNING}", None)
    if result.get("persistedOutputPath"):
        text += "\n[output truncated]"
    # Claude Code reports status 1 of `test`, `diff`, `grep` and `find` as a success with this field.
    if meaning := result.get("returnCodeInterpretation"):
        return _finished(text or str(meaning), 1)
    return _finished(text, result.get("exitCode") or result.get("exit_code") or 0)


def _from_terminal(text: str, host: str) -> Output:
    if header := host == "codex" and _CODEX_HEADER.match(text):
        text, stated = text[header.end() :], _CODEX_STATUS.search(header[0])
    else:
        rest, _, last = text.rstrip().rpartition("\n")
        stated = _LAST_LINE_STATUS.fullmatch(last) if host in ("copilot", "vscode") else None
        text = rest if stated else text
    text, said = _marked(text), stated.groupdict() if stated else {}
    if shell := said.get("shell") or said.get("background"):
        return Output(f"{text}\n{STILL_RUNNING}" if text.strip() else None, None, shell=shell)
    if status := said.get("status") or said.get("failure"):
        return _finished(text, int(status))
    if host in ("codex", "copilot"):
        return Output(f"{text.rstrip()}\n{NO_STATUS}".lstrip("\n"), None)
    return Output(text or (None if host == "vscode" else ""))


def _finished(text: str, status: object) -> Output:
    return Output(f"Exit code {status}\n{text}", True) if status else Output(text)


def _marked(text: str) -> str:
    return f"{text}\n[output truncated]" if _CUT.search(text) else text


def _from_file(file: dict[str, Any]) -> str | None:
    if not isinstance(content := file.get("content"), str):
        return _text(file["cells"]) if "cells" in file else None
    shown, total = file.get("numLines"), file.get("totalLines")
    is_part = isinstance(shown, int) and isinstance(total, int) and shown < total
    return f"{content}\n{PART_OF_FILE}" if is_part else content


def _from_search(result: dict[str, Any]) -> str:
    """Claude Code's Grep and Glob. `appliedLimit` is there only when the limit was reached."""
    text = str(result.get("content") or "\n".join(map(str, result["filenames"])) or "No matches found")
    counts = [(result.get(f"num{unit}"), result.get(f"total{unit}")) for unit in ("Lines", "Files")]
    is_short = any(isinstance(shown, int) and isinstance(total, int) and shown < total for shown, total in counts)
    is_part = is_short or any(result.get(name) for name in ("truncated", "appliedLimit", "appliedOffset"))
    return f"{text}\n[output truncated: only a part of the matches was shown]" if is_part else text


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
