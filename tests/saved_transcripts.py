"""Small conversations, in the form in which each host saves one."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count


class Transcript:
    def __init__(self, folder="/home/ada/shop", name="one"):
        self.folder, self.name, self.records = str(folder), name, []
        self.now, self.ids = datetime(2026, 3, 2, 9, tzinfo=UTC), (f"{name}-{n}" for n in count())
        self.begin()

    def begin(self):
        """Claude Code has no opening record."""

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def add(self, **record):
        self.wait(1)
        self.records.append({**record, "timestamp": self.now.isoformat().replace("+00:00", "Z")})

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in self.records))
        return path


class ClaudeCodeTranscript(Transcript):
    agent = ""

    def message(self, role, content, **more):
        side = {"isSidechain": True, "agentId": self.agent} if self.agent else {}
        message = {"role": role, "content": content}
        self.add(type=role, sessionId=self.name, cwd=self.folder, message=message, **side, **more)

    def prompt(self, text, **more):
        self.message("user", text, **more)

    def say(self, text):
        self.message("assistant", [{"type": "text", "text": text}])

    def tool(self, name, arguments, shown, details=None, failed=False):
        call = next(self.ids) + self.agent
        self.message("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call, "content": shown, "is_error": failed}
        self.message("user", [result], **({"toolUseResult": details} if details else {}))

    def run(self, command, output="", status=0):
        shown = f"Exit code {status}\n{output}" if status else output
        details = f"Error: {shown}" if status else {"stdout": output, "stderr": "", "interrupted": False}
        self.tool("Bash", {"command": command}, shown, details, bool(status))

    def write(self, path, text):
        details = {"type": "create", "filePath": str(path), "content": text, "originalFile": None}
        self.tool("Write", {"file_path": str(path), "content": text}, "File created successfully", details)


class CodexTranscript(Transcript):
    def begin(self):
        self.add(type="session_meta", payload={"id": self.name, "cwd": self.folder, "source": "cli"})

    def item(self, **payload):
        self.add(type="response_item", payload=payload)

    def prompt(self, text):
        self.item(type="message", role="user", content=[{"type": "input_text", "text": text}])
        self.add(type="event_msg", payload={"type": "user_message", "message": text})

    def say(self, text):
        self.item(type="message", role="assistant", content=[{"type": "output_text", "text": text}])

    def tool(self, name, arguments, state, output):
        call = next(self.ids)
        self.item(type="function_call", name=name, arguments=json.dumps(arguments), call_id=call)
        header = f"Chunk ID: 1\nWall time: 0.1 seconds\nProcess {state}\nOriginal token count: 5\nOutput:\n"
        self.item(type="function_call_output", call_id=call, output=header + output)

    def run(self, command, output="", status=0):
        self.tool("exec_command", {"cmd": command, "workdir": self.folder}, f"exited with code {status}", output)

    def write(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        call, patch = next(self.ids), f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
        self.item(type="custom_tool_call", name="apply_patch", input=patch, call_id=call)
        output = f"Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nA {path}\n"
        self.item(type="custom_tool_call_output", call_id=call, output=output)


class CopilotTranscript(Transcript):
    def begin(self):
        self.add(type="session.start", data={"sessionId": self.name, "context": {"cwd": self.folder}})

    def prompt(self, text):
        self.add(type="user.message", data={"content": text})

    def say(self, text):
        self.add(type="assistant.message", data={"content": text, "toolRequests": []})

    def tool(self, name, arguments, shown):
        call = {"toolCallId": next(self.ids)}
        self.add(type="assistant.message", data={"content": "", "toolRequests": [call]})
        self.add(type="tool.execution_start", data={**call, "toolName": name, "arguments": arguments})
        self.add(type="tool.execution_complete", data={**call, "success": True, "result": {"content": shown}})

    def run(self, command, output="", status=0):
        self.tool("bash", {"command": command}, f"{output}\n<shellId: 0 completed with exit code {status}>")

    def write(self, path, text):
        self.tool("create", {"path": str(path), "file_text": text}, f"Created file {path}")


FORMS = [ClaudeCodeTranscript, CodexTranscript, CopilotTranscript]
