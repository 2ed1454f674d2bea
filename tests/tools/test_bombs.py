"""Input that is made to exhaust a reader, in a process whose memory is capped."""

import json
import subprocess
import sys

import pytest

from writegate_tools import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on a process's data")

CAPPED = """
import json, resource, sys
from writegate import InvalidInput, Writegate

from pathlib import Path
gate = Writegate(db=sys.argv[1], model_dir=Path("/no-model"), deadline=120)
gate.register_source("a: 1", "live")
gate.verify_write("The disk has 5 GB free.", "ticket")
used = int(dict(line.split(":", 1) for line in open("/proc/self/status"))["VmData"].split()[0]) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (used + 400_000_000,) * 2)
for line in sys.stdin:
    name, call, text = json.loads(line)
    try:
        if call == "source":
            gate.register_source(text, "live", task=name)
        elif call == "query":
            gate.register_source("n,word\\n1,a\\n2,b", "live", task=name)
            print(gate.cite("There are 9 rows.", query=text, task=name).verdict, flush=True)
            continue
        result = gate.verify_write(text if call == "draft" else "The value of i is 7.", "ticket", task=name)
        print(result.decision, *(tier.detail for tier in result.tiers), flush=True)
    except InvalidInput as error:
        print("refused:", error, flush=True)
"""


def laughs(merge=False):
    def level(n):
        before = ", ".join([f"*l{n - 1}"] * 9)
        return f"l{n}: &l{n} " + (f"{{<<: [{before}]}}" if merge else f"[{before}]")

    return "\n".join(["l0: &l0 {a: lol, b: lol}", *map(level, range(1, 30))])


def json_in_strings(layers):
    text = "[" * 150 + "1" + "]" * 150
    for _ in range(layers):
        text = "[" * 150 + json.dumps(text) + "]" * 150
    return text


ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 30))
OVER_A_LIMIT = {
    "a large source": ("source", "x" * (limits.SOURCE_BYTES + 1)),
    "a large draft": ("draft", "x" * (limits.DRAFT_BYTES + 1)),
    "many claims": ("draft", " ".join(f"Job {n} failed." for n in range(limits.CLAIMS_IN_DRAFT + 1))),
    "deep arrays": ("source", "[" * 1_000_000 + "]" * 1_000_000),
    "deep objects": ("source", '{"a":' * 500_000 + "1" + "}" * 500_000),
    "deep YAML": ("source", "\n".join(f"{' ' * n}k{n}:" for n in range(2_000))),
    "a large proof": ("query", "SELECT 1 " + " " * limits.PROOF_BYTES),
}
WITHIN_THE_LIMITS = {
    "YAML aliases": ("source", laughs()),
    "YAML merges": ("source", laughs(merge=True)),
    "a YAML cycle": ("source", "a: &a\n  b: *a\nc: 1"),
    "JSON in strings": ("source", json_in_strings(10)),
    "a long number": ("source", '{"i": ' + "9" * 500_000 + ', "j": 1e999999999}'),
    "XML entities": ("source", f'<!DOCTYPE html [<!ENTITY e0 "lol">{ENTITIES}]><html><p>&e29;</p></html>'),
    "deep HTML": ("source", "<html>" + "<div>" * 50_000 + "text"),
    "a wide table cell": ("source", '<html><table><tr><td colspan="999999999" rowspan="999999999">a</table>'),
    "deep Markdown": ("draft", "> " * 20_000 + "It failed. " + "[" * 20_000),
    "an endless query": (
        "query",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r",
    ),
    "a huge value": ("query", "SELECT length(zeroblob(900000000) || word) FROM d_1"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    bombs = OVER_A_LIMIT | WITHIN_THE_LIMITS
    lines = "".join(json.dumps([name, *bomb]) + "\n" for name, bomb in bombs.items())
    command = [sys.executable, "-c", CAPPED, tmp_path_factory.mktemp("bombs") / "ledger.db"]
    ran = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=900)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return dict(zip(bombs, ran.stdout.splitlines(), strict=True))


@pytest.mark.parametrize("name", OVER_A_LIMIT)
def test_input_past_a_limit_is_refused_with_the_limit_named(answers, name):
    assert answers[name].startswith("refused:") and "limit" in answers[name]


@pytest.mark.parametrize("name", WITHIN_THE_LIMITS)
def test_a_bomb_within_the_limits_neither_exhausts_memory_nor_passes(answers, name):
    assert answers[name].split()[0] in ("refused:", "block", "unverified", "unsupported")
    assert "MemoryError" not in answers[name] and "time limit" not in answers[name]
