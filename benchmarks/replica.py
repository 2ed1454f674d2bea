"""`writegate serve --http` as a process on loopback, and the plainest client of it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}


class Replica:
    def __init__(self, db, *options, environment=None):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        command = [sys.executable, "-m", "writegate", "serve", "--http", "--listen", "127.0.0.1:0", *map(str, options)]
        with self._log.open("w") as log:
            variables = os.environ | {"WRITEGATE_DB": str(db)} | (environment or {})
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, env=variables)
        while not (announced := re.search(r"Writegate is at (\S+)/mcp", self.log)):
            if self.process.poll() is not None:
                raise RuntimeError(f"the service did not start: {self.log}")
            time.sleep(0.05)
        self.url = announced[1]

    @property
    def log(self):
        return self._log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            self._folder.cleanup()


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def answer_in(response):
    """The JSON-RPC answer, which is the last event of the stream."""
    return json.loads(re.findall(r"^data: (.+)$", response.raise_for_status().text, re.MULTILINE)[-1])
