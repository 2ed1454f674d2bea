"""Calling the HTTP service as its users do."""

import json
import time
from contextlib import asynccontextmanager

import httpx2
from click.testing import CliRunner
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.replica import HEADERS, answer_in, request
from writegate.cli import main

MODES = {"2025-11-25": "legacy", "2026-07-28": "auto"}


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)])


def issue(db, name, *options):
    done = run("token", "issue", name, "--db", db, "--json", *options)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["token"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def fetch(service, token, method, path, headers=None, **options):
    headers = HEADERS | bearer(token) | (headers or {})
    return httpx2.request(method, service.url + path, headers=headers, trust_env=False, timeout=120, **options)


def call(service, token, tool, **arguments):
    """The result, as the JSON that was sent."""
    body = request("tools/call", name=tool, arguments=arguments)
    return answer_in(fetch(service, token, "POST", "/mcp", json=body))["result"]


@asynccontextmanager
async def connect(service, token, revision):
    async with httpx2.AsyncClient(headers=bearer(token), trust_env=False, timeout=120) as http:
        transport = streamable_http_client(f"{service.url}/mcp", http_client=http)
        async with Client(transport, mode=MODES[revision], read_timeout_seconds=120) as client:
            yield client


def until(condition):
    limit = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < limit, "it never came true"
        time.sleep(0.05)
