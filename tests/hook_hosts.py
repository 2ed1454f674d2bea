"""Stand-ins for the hosts. Each runs the command in its own hook settings, with payloads as its docs give them."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace

from scripted_reviewers import program
from writegate.hooks.config import hook_settings

PROGRAM = [sys.executable, "-m", "writegate"]
# Supports a claim only where a source has its very words.
LITERAL = """
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
claims = []
for claim in material["claims"]:
    words = claim["claim"].strip(" .")
    quotes = [{"source": s["key"], "text": words} for s in material["sources"] if words in s["content"]][-1:]
    verdict = "supported" if quotes else "unsupported"
    claims.append({"id": claim["id"], "quotes": quotes, "reason": "compared word for word", "verdict": verdict})
print(json.dumps({"claims": claims}))
"""
# Gives each claim the verdict and the quote in its arguments.
TOLD = """
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
verdict, words = sys.argv[1:]
quotes = [{"source": s["key"], "text": words} for s in material["sources"] if words in s["content"]]
answer = {"quotes": quotes, "reason": "as the test asked", "verdict": verdict}
print(json.dumps({"claims": [{"id": claim["id"], **answer} for claim in material["claims"]]}))
"""


class Home:
    """A user's home folder. The processes that hooks start in it end with it."""

    def __init__(self, path, *options):
        self.path, self.db, self.hooks = path, path / "ledger.db", path / ".cache/writegate/hooks"
        self.reviewer = program(path, LITERAL)
        self.options = ["--db", str(self.db), "--reviewer", self.reviewer, "--idle", "120", *options]
        kept = {
            name: value for name, value in os.environ.items() if not name.startswith(("WRITEGATE_", "XDG_", "GIT_"))
        }
        self.variables = kept | {"HOME": str(path), "USERPROFILE": str(path)}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes():
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)

    def addresses(self):
        return [file for file in self.hooks.glob("*") if not file.suffix]

    def processes(self):
        return [int(file.read_text().split()[0]) for file in self.addresses()]

    def run(self, *arguments, stdin=""):
        given = {"input": stdin, "env": self.variables, "cwd": self.path, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run([*PROGRAM, *map(str, arguments)], **given)


@dataclass
class Reply:
    decision: str
    message: str
    arguments: dict | None
    raw: dict

    @property
    def key(self):
        return re.search(r"d_\d+", self.message)[0]


class ClaudeCode:
    name, shell = "claude-code", "Bash"
    events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")

    def __init__(self, home, folder, *options):
        self.home, self.folder, self.session = home, folder, str(uuid.uuid4())
        self.settings = hook_settings(self.name, [*PROGRAM, "hook", self.name, *home.options, *options])["hooks"]

    def common(self):
        return {"session_id": self.session, "transcript_path": "/t.jsonl", "cwd": str(self.folder)}

    def payload(self, event, fields):
        return {**self.common(), "hook_event_name": event, **fields}

    def send(self, event, **fields):
        [entry] = self.settings[event]
        assert entry.get("matcher", "*") == "*" or re.fullmatch(entry["matcher"], fields["tool_name"])
        hook, payload = entry.get("hooks", [entry])[0], json.dumps(self.payload(event, fields))
        given = {"input": payload, "env": self.home.variables, "cwd": self.folder, "capture_output": True, "text": True}
        done = subprocess.run(hook.get("bash") or hook["command"], shell=True, **given)
        assert done.returncode == 0, done.stderr
        return self.reply(event, json.loads(done.stdout.splitlines()[-1]))

    def reply(self, event, raw):
        own = raw.get("hookSpecificOutput", {"hookEventName": event})
        assert own["hookEventName"] == event
        message = own.get("permissionDecisionReason") or own.get("additionalContext", "")
        return Reply(own.get("permissionDecision", ""), message, own.get("updatedInput"), raw)

    def start(self):
        return self.send(self.events[0], source="startup")

    def prompt(self, text):
        return self.send(self.events[1], prompt=text)

    def before(self, tool, arguments):
        return self.send(self.events[2], tool_name=tool, tool_input=arguments, tool_use_id=str(uuid.uuid4()))

    def after(self, tool, arguments, result):
        return self.send(self.events[3], tool_name=tool, tool_input=arguments, tool_response=result)

    def attempt(self, command):
        return self.before(self.shell, {"command": command})

    def ran(self, command, output, status=0):
        if status:
            error = f"Exit code {status}\n{output}"
            return self.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": command}, error=error)
        result = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
        return self.after("Bash", {"command": command}, result)

    def mcp(self, server, tool):
        return f"mcp__{server}__{tool}"

    def mcp_result(self, text):
        return [{"type": "text", "text": text}]

    def writing(self, path, text):
        return "Write", {"file_path": str(path), "content": text}

    def read(self, path):
        file = {"filePath": str(path), "content": path.read_text(), "numLines": 1, "startLine": 1, "totalLines": 1}
        return self.after("Read", {"file_path": str(path)}, {"type": "text", "file": file})

    def write(self, path, text):
        path.write_text(text)
        return self.after(*self.writing(path, text), {"filePath": str(path), "success": True})


class Cursor(ClaudeCode):
    name, shell = "cursor", "Shell"
    events = ("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse")

    def common(self):
        roots = [str(self.folder)]
        return {"conversation_id": self.session, "cursor_version": "3.0", "workspace_roots": roots, "user_email": None}

    def reply(self, event, raw):
        assert event != "preToolUse" or raw["permission"] in ("allow", "deny")
        message = raw.get("agent_message") or raw.get("additional_context", "")
        return Reply("deny" * (raw.get("permission") == "deny"), message, raw.get("updated_input"), raw)

    def after(self, tool, arguments, result):
        return self.send("postToolUse", tool_name=tool, tool_input=arguments, tool_output=json.dumps(result))

    def ran(self, command, output, status=0):
        return self.after("Shell", {"command": command}, {"exitCode": status, "stdout": output})

    def mcp(self, _server, tool):
        return f"MCP:{tool}"

    def mcp_result(self, text):
        return {"content": [{"type": "text", "text": text}], "isError": False}

    def read(self, path):
        return self.send("beforeReadFile", file_path=str(path), content=path.read_text(), attachments=[])


class VSCode(ClaudeCode):
    name, shell = "vscode", "run_in_terminal"

    def common(self):
        return {"sessionId": self.session, "timestamp": "2026-02-09T10:30:00.000Z", "cwd": str(self.folder)}

    def ran(self, command, output, status=0):
        arguments = {"command": command, "explanation": "Look at the state of things", "isBackground": False}
        return self.after(self.shell, arguments, output + f"\n\nCommand exited with code {status}" * bool(status))

    def mcp(self, server, tool):
        return f"mcp_{server}_{tool}"

    def mcp_result(self, text):
        return text

    def writing(self, path, text):
        return "create_file", {"filePath": str(path), "content": text}

    def read(self, path):
        return self.after("read_file", {"filePath": str(path), "startLine": 1, "endLine": 99}, "")


class Codex(ClaudeCode):
    name = "codex"

    def common(self):
        return {**super().common(), "turn_id": "turn-1", "model": "a-model", "permission_mode": "default"}

    def reply(self, event, raw):
        # Anything else counts as a failed hook, and the call runs as it was.
        assert raw.keys() <= {"hookSpecificOutput", "systemMessage"}
        reply = super().reply(event, raw)
        assert reply.decision in (("allow",) if reply.arguments else ("", "deny"))
        return replace(reply, decision=reply.decision.replace("allow", ""))

    def ran(self, command, output, status=0):
        return self.after("Bash", {"command": command}, output)

    def mcp_result(self, text):
        return {"content": [{"type": "text", "text": text}], "isError": False}

    def writing(self, path, text):
        return "apply_patch", {"command": f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"}

    def read(self, path):
        return self.ran(f"cat '{path}'", path.read_text())

    def write(self, path, text):
        path.write_text(text)
        result = f"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA {path}\n"
        return self.after(*self.writing(path, text), result)


class Copilot(ClaudeCode):
    name, shell = "copilot", "bash"
    events = ("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse")

    def payload(self, _event, fields):
        return {"sessionId": self.session, "timestamp": 1782352251956, "cwd": str(self.folder), **fields}

    def reply(self, _event, raw):
        message = raw.get("permissionDecisionReason") or raw.get("additionalContext", "")
        return Reply(raw.get("permissionDecision", ""), message, raw.get("modifiedArgs"), raw)

    def before(self, tool, arguments):
        return self.send("preToolUse", toolName=tool, toolArgs=json.dumps(arguments))

    def after(self, tool, arguments, result):
        result = {"resultType": "success", "textResultForLlm": result}
        return self.send("postToolUse", toolName=tool, toolArgs=json.dumps(arguments), toolResult=result)

    def ran(self, command, output, status=0):
        arguments = {"command": command, "description": "Look at the state of things"}
        return self.after("bash", arguments, f"{output}\n<shellId: 1 completed with exit code {status}>")

    def mcp(self, server, tool):
        return f"{server}-{tool}"

    def mcp_result(self, text):
        return text

    def writing(self, path, text):
        return "create", {"path": str(path), "file_text": text}

    def read(self, path):
        return self.after("view", {"path": str(path)}, path.read_text())

    def write(self, path, text):
        path.write_text(text)
        return self.after(*self.writing(path, text), f"Created file {path}")


HOSTS = [ClaudeCode, Codex, Copilot, Cursor, VSCode]
