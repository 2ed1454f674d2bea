"""Stand-ins for `claude`, `codex` and Ollama, which answer as their documentation says. No real one is ever run."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripted_reviewers import CREDULOUS, answer_to_examination, opinions, program
from writegate_tools.review.llm.examination import known_drafts

# `behaviour.json` beside it may replace its output and status, or name a program that reviews for it.
_PROGRAM = """
import json, os, subprocess, sys
from pathlib import Path
here, prompt = Path(sys.argv[0]).parent, sys.stdin.read()
call = {"arguments": sys.argv[1:], "prompt": prompt, "variables": dict(os.environ), "files": os.listdir()}
call["given"] = {a: Path(b).read_text() for a, b in zip(sys.argv, sys.argv[1:]) if os.path.isfile(b)}
with open(here / "calls.jsonl", "a") as calls:
    calls.write(json.dumps(call) + "\\n")
behaviour = json.loads((here / "behaviour.json").read_text())
if "output" in behaviour:
    print(behaviour["output"])
    sys.exit(behaviour["status"])
answer = subprocess.run(behaviour["reviewer"], shell=True, input=prompt, text=True, stdout=subprocess.PIPE).stdout
answer, usage = answer[answer.find("{") : answer.rfind("}") + 1], {"input_tokens": 900, "output_tokens": 70}
if sys.argv[0].endswith("claude"):
    result = {"type": "result", "subtype": "success", "is_error": False, "result": "", "usage": usage}
    print(json.dumps(result | {"structured_output": json.loads(answer)}))
else:
    print(json.dumps({"type": "error", "message": "Reconnecting... 1/5"}))
    print(json.dumps({"type": "item.completed", "item": {"type": "agent_message", "text": answer}}))
    print(json.dumps({"type": "turn.completed", "usage": usage}))
"""


def examined_then(code):
    """Code for a reviewer that passes the examination, and runs `code` with any other `material`."""
    drafts = [known.question.draft for known in known_drafts()]
    answers = {draft: answer_to_examination({"draft": draft}) for draft in drafts}
    return f"""
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
if answer := {answers!r}.get(material["draft"]):
    sys.exit(print(answer))
{code}"""


class Programs:
    """The only folder on the PATH, so that no real program can be found."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, *names):
        for name in names:
            (self.folder / name).write_text(f"#!{sys.executable} -IS{_PROGRAM}")
            (self.folder / name).chmod(0o755)

    def review_well(self):
        """It passes the examination, and then supports everything with the first source."""
        self.review_as(program(self.folder, examined_then(CREDULOUS.split("\n", 2)[2])))

    def review_as(self, reviewer):
        (self.folder / "behaviour.json").write_text(json.dumps({"reviewer": reviewer.removeprefix("command:")}))

    def fail(self, *events, status=1):
        output = "\n".join(event if isinstance(event, str) else json.dumps(event) for event in events)
        (self.folder / "behaviour.json").write_text(json.dumps({"output": output, "status": status}))

    @property
    def calls(self):
        file = self.folder / "calls.jsonl"
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


@pytest.fixture(name="programs")
def programs_fixture(home, tmp_path, monkeypatch):
    """With a clean environment and an empty home folder."""
    folder, git = tmp_path / "programs", shutil.which("git")
    folder.mkdir()
    if git:
        (folder / "git").symlink_to(git)
    for name in set(os.environ) - {"CI", "PYTEST_CURRENT_TEST", "OLLAMA_HOST"}:
        monkeypatch.delenv(name)
    for name, value in {"PATH": folder, "HOME": home, "COLUMNS": 120, "GIT_CONFIG_NOSYSTEM": 1}.items():
        monkeypatch.setenv(name, str(value))
    return Programs(folder)


class Ollama(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _OllamaHandler)
        self.models, self.longest, self.chats = [], 131_072, []
        self.script, self.counts = opinions, {"prompt_eval_count": 900, "eval_count": 70}


class _OllamaHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"models": self.server.models})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if request["model"] not in [model["name"] for model in self.server.models]:
            self._send(404, {"error": f"model '{request['model']}' not found"})
        elif self.path == "/api/show":
            self._send(200, {"model_info": {"qwen3.context_length": self.server.longest}})
        else:
            assert self.path == "/api/chat"
            self.server.chats.append(request)
            material = json.loads(request["messages"][-1]["content"])
            answer = answer_to_examination(material) or self.server.script(material)
            self._send(200, {"message": {"content": answer}, "done_reason": "stop", **self.server.counts})

    def _send(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        """Keeps the tests' output clean."""


@pytest.fixture(name="ollama")
def ollama_fixture(monkeypatch):
    """It has no models until a test gives it some."""
    with Ollama() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.delenv("OLLAMA_BASE_URL", raising=False)
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def at_a_terminal(*arguments, typed):
    """The exit status, and the words that `writegate` showed."""
    assert os.environ["OLLAMA_HOST"].startswith("127.0.0.1:"), "use the `ollama` fixture"
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "writegate", *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "dumb"}
    ) as run:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return run.returncode, " ".join(shown.decode().split())
