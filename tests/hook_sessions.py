"""A conversation with a responder in this process."""

import json
import uuid

import anyio

from writegate.hooks.events import read_event

STREAMS = {"stdout": "", "stderr": "", "interrupted": False, "isImage": False}


class Session:
    def __init__(self, responder, host, folder, **common):
        self.responder, self.host, self.folder, self.id = responder, host, folder, str(uuid.uuid4())
        self.common = {"conversation_id" if host == "cursor" else "session_id": self.id, "cwd": str(folder), **common}

    def send(self, name, **fields):
        event = read_event(self.host, json.dumps({**self.common, "hook_event_name": name, **fields}).encode())
        return anyio.run(self.responder.respond, event)

    def before(self, tool, **arguments):
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments)

    def after(self, tool, result, **arguments):
        return self.send("PostToolUse", tool_name=tool, tool_input=arguments, tool_response=result)

    def ran(self, command, output):
        return self.after("Bash", STREAMS | {"stdout": output}, command=command)

    def may_post(self, text):
        return self.before("Bash", command=f"gh issue comment 7 --body '{text}'").decision == ""

    @property
    def sources(self):
        runtime = self.responder.guard.runtime
        return runtime.ledger.sources_of(runtime.task(self.id))
