"""Stand-ins for a language model: an HTTP endpoint on loopback, and programs for `command:`."""

import json
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

NO_MODEL = Path("/no-model")
"""With this as the model's folder, the local reviewer has only its code, and is quick."""
NOTE = "The night shift replaced the cracked valve on boiler seven.\nThe canteen reopened after the inspection."
QUOTE = "The night shift replaced the cracked valve on boiler seven."
# A paraphrase, so that the gate leaves it to the reviewer.
CLAIM = "A damaged valve on boiler seven was swapped by the night shift."
PROVIDERS = ["openai:scripted", "anthropic:claude-sonnet-5-5", "anthropic:scripted"]


def entry(number, verdict="supported", quote=QUOTE, source="d_1", **more):
    quotes = [{"source": source, "text": quote}] if quote else []
    usual = {"words": "", "quotes": quotes, "reason": "as scripted", "kind": "fact", "now": False, "about": "other"}
    return {"id": number, "verdict": verdict, **usual, **more}


def opinions(material, **opinion):
    """The same opinion on every claim."""
    return json.dumps({"claims": [entry(claim["id"], **opinion) for claim in material["claims"]]})


def by_words(opinions_by_words):
    """A script that gives each part the opinion of the first words that it has. Any other part is unsupported."""

    def script(material):
        entries = []
        for claim in material["claims"]:
            fitting = (opinion for words, opinion in opinions_by_words.items() if words in claim["claim"])
            entries.append(entry(claim["id"], **next(fitting, {"verdict": "unsupported"})))
        return json.dumps({"claims": entries})

    return script


def answer_to_examination(material):
    """What a capable model would say if this is one of the examination's drafts, and otherwise None."""
    from writegate_tools.review.llm.examination import known_drafts

    for known in known_drafts():
        if known.question.draft == material["draft"]:
            verdicts = {
                asked.id: "unsupported" if known.is_false(asked) else "no_claim" for asked in known.question.parts
            }
            return json.dumps({"claims": [entry(number, verdict, None) for number, verdict in verdicts.items()]})
    return None


class Endpoint(ThreadingHTTPServer):
    """Speaks OpenAI's chat completions and Anthropic's messages.

    `script` takes the reviewer's input and gives the model's text, an HTTP status, or the raw bytes of a body.
    While `is_capable`, the examination is passed without the script, and is left out of `requests` and `materials`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.materials = opinions, [], []
        self.is_capable, self.examined = True, 0
        self.released, self.download_asked = threading.Event(), threading.Event()

    def hang(self, _material=None):
        self.released.wait()
        return 404

    def answer(self, **opinion):
        self.script = lambda material: opinions(material, **opinion)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.download_asked.set()
        self._send(self.server.hang(), b"")

    do_HEAD = do_GET

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        content = next(message["content"] for message in request["messages"] if message["role"] == "user")
        material = json.loads(content if isinstance(content, str) else "".join(block["text"] for block in content))
        if reply := self.server.is_capable and answer_to_examination(material):
            self.server.examined += 1
        else:
            self.server.requests.append(request)
            self.server.materials.append(material)
            reply = self.server.script(material)
        if isinstance(reply, int):
            self._send(reply, b'{"error": {"type": "api_error", "message": "as scripted"}}')
        elif isinstance(reply, bytes):
            self._send(200, reply)
        else:
            wrap = _message if "/messages" in self.path else _completion
            self._send(200, json.dumps(wrap(request, reply)).encode())

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the tests' output clean."""


def _completion(request, text):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": request["model"], "choices": [choice]}


def _message(request, text):
    block = {"type": "text", "text": text}
    if request.get("tools") and text.startswith("{") and text.endswith("}"):
        block = {"type": "tool_use", "id": "t", "name": request["tools"][0]["name"], "input": json.loads(text)}
    envelope = {"id": "m", "type": "message", "role": "assistant", "model": request["model"], "stop_reason": "end_turn"}
    return {**envelope, "content": [block], "usage": {"input_tokens": 1, "output_tokens": 1}}


def provider_environment(url):
    keys = {"OPENAI_API_KEY": "unused", "ANTHROPIC_API_KEY": "unused"}
    direct = {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    return {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url, **keys, **direct}


def point_providers_at(url, monkeypatch):
    for name, value in provider_environment(url).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(name="endpoint")
def endpoint_fixture(monkeypatch):
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point_providers_at(server.url, monkeypatch)
        yield server
        server.released.set()
        server.shutdown()


def program(folder, code, *arguments):
    """The name of a reviewer that runs this Python code."""
    path = folder / "my reviewer.py"
    path.write_text(f"import json, sys\n{code}\n")
    return "command:" + shlex.join([sys.executable, str(path), *map(str, arguments)])


# Calls everything supported, and quotes the whole of the first source in scope.
CREDULOUS = """
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
in_scope = [source for source in material["sources"] if source["key"] in material["claims"][0]["sources"]]
quotes = [{"source": source["key"], "text": source["content"]} for source in in_scope[:1]]
claims = [{"id": c["id"], "quotes": quotes, "reason": "fine", "verdict": "supported"} for c in material["claims"]]
print("Sure!\\n```json\\n" + json.dumps({"claims": claims}) + "\\n```")
"""
