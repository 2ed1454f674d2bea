"""A frontier model's answers, played back through the real server and the default policy.

The drafts are model-written and model-labelled. The model answered each saved prompt without seeing its label. In
`tests/recorded/`, a quote's `source` is the source's position in the request.
"""

import json
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from scripted_reviewers import endpoint_fixture, entry, provider_environment  # noqa: F401

RECORDED = Path(__file__).parents[2] / "recorded"


def recorded(name):
    return [json.loads(line) for line in (RECORDED / name).read_text(encoding="utf-8").splitlines()]


def played_back(answer, material):
    keys = [source["key"] for source in material["sources"]]
    entries = [entry(0, quote=None) | given for given in answer]
    for given in entries:
        given["quotes"] = [quote | {"source": keys[quote["source"]]} for quote in given["quotes"]]
    return json.dumps({"claims": entries})


async def outcome(client, case):
    keys = []
    for source in case["sources"]:
        observed_at = (datetime.now(UTC) - timedelta(seconds=source["age_s"] or 0)).isoformat()
        given = {name: source[name] for name in ("content", "provenance", "origin")}
        result = await client.call_tool("register_source", {**given, "observed_at": observed_at, "task": case["id"]})
        keys.append(result.structured_content["key"])
    text = re.sub(r"(?<=\|)\$(\d+)", lambda number: keys[int(number[1]) - 1], case["text"])
    result = await client.call_tool("verify_write", {"text": text, "surface": case["surface"], "task": case["id"]})
    start = text.find(case["bad"]) if case["bad"] else 0
    end = start + len(case["bad"] or text)
    claims = result.structured_content["claims"]
    is_named = any(claim["blocking"] and claim["start"] < end and start < claim["end"] for claim in claims)
    return result.structured_content["decision"], is_named


@pytest.mark.anyio
async def test_code_neither_overrules_a_right_reading_nor_loses_a_catch(endpoint, tmp_path):
    examination = {known["draft"]: known["answer"] for known in recorded("examination.jsonl")}
    cases, outcomes = recorded("drafts.jsonl"), {}
    endpoint.is_capable = False
    endpoint.script = lambda material: played_back(examination.get(material["draft"]) or case["answer"], material)
    options = ["--db", str(tmp_path / "ledger.db"), "--reviewer", "openai:recorded", "--deadline", "120"]
    arguments, variables = ["-m", "writegate", "serve", *options], provider_environment(endpoint.url)
    variables["WRITEGATE_CONFIG_DIR"] = str(tmp_path)
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=variables)) as client:
        for case in cases:
            outcomes[case["id"]] = await outcome(client, case)
    assert outcomes == {case["id"]: (case["expect"], case["expect"] == "block") for case in cases}
