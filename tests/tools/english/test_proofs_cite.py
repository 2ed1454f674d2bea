"""Proofs as an agent gives them: through `cite`, for `verify_write` to use."""

import sys

import pytest

from conftest import Agent
from writegate_tools.errors import InvalidInput

JOBS = "name,status\nbuild,success\nlint,failed\nunit,failed\ndeploy,skipped\n"
NOTES = (
    "The pool is unhealthy after 14 restarts.\nDrift: -3 s, ratio 1.25, state not_ready, host non-compliant.\n"
    "We can't reach C:\\new\\tools.\nСервис недоступен.\n\x1b[31mDisk   FULL\x1b[0m on “sda”\n"
)
FAILED_JOBS = "SELECT count(*) FROM d_1 WHERE status = 'failed'"


@pytest.mark.parametrize(
    "quote",
    [
        "unhealthy after 14 restarts",
        'disk full on "sda"',
        "The pool … 14 restarts",
        "ratio 1.25\nThe pool is unhealthy",
        "reach C:\\new\\tools",
        "Drift: -3 s",
    ],
)
def test_a_quote_may_differ_in_spacing_case_and_colour(gate, quote):
    gate.register(NOTES)
    assert "is not in" not in gate.cite("The pool keeps falling over.", quote=quote).reason


@pytest.mark.parametrize(
    "quote",
    [
        "the pool is healthy",
        "healthy after 14",
        "4 restarts",
        "ratio 1",
        "25, state",
        "3 s, ratio",
        "ready, host",
        "compliant",
        "We can",
        "доступен",
        "The pool … 15 restarts",
    ],
)
def test_a_quote_that_is_absent_or_cut_from_a_word_or_number_is_refused(gate, quote):
    gate.register(NOTES)
    result = gate.cite("The pool keeps falling over.", quote=quote)
    assert (result.verdict, "is not in d_1" in result.reason) == ("unsupported", True)


def test_a_quote_must_be_in_the_source_that_is_named(gate):
    gate.register(NOTES)
    jobs = gate.register(JOBS).key
    assert f"is not in {jobs}" in gate.cite("The pool keeps falling over.", [jobs], quote="14 restarts").reason


def test_a_bad_quote_beside_a_good_query_is_blamed_on_the_quote(gate):
    gate.register(JOBS)
    assert "copy the words" in gate.cite("Two jobs failed.", quote="lint,crashed", query=FAILED_JOBS).fix


@pytest.mark.parametrize("named", [(), ("d_1",)])
def test_a_query_cannot_read_another_tasks_source(gate, named):
    gate.register(JOBS)
    result = Agent(gate.runtime, "other").cite("Two jobs failed.", named, query=FAILED_JOBS)
    assert (result.verdict, "not a table of this claim's sources" in result.reason) == ("unverified", True)


def test_an_unknown_key_is_named_before_the_proof_is_tried(gate):
    gate.register(JOBS)
    result = gate.cite("Two jobs failed.", ["d_77"], query=FAILED_JOBS)
    assert (result.verdict, "d_77" in result.reason) == ("unsupported", True)


@pytest.mark.parametrize(("claim", "query", "why"), [(" ", "", "empty"), ("Two jobs failed.", "x" * 10_001, "10 kB")])
def test_bad_input_names_its_cause(gate, claim, query, why):
    with pytest.raises(InvalidInput, match=why):
        gate.cite(claim, query=query)


def test_a_kept_query_reaches_the_reviewer_of_a_later_draft(agent_with, tmp_path):
    script, prompt = tmp_path / "record.py", tmp_path / "prompt.txt"
    script.write_text(f"import sys\nopen({str(prompt)!r}, 'wb').write(sys.stdin.buffer.read())\nsys.exit(1)\n")
    settings = {"reviewer": f"command:{sys.executable} {script}"}
    claim, shown = "The jobs ended up spanning three distinct statuses.", "count(DISTINCT status)"
    author = agent_with(**settings)
    author.register(JOBS)
    author.verify(claim)
    assert shown not in prompt.read_text()

    author.cite(claim, query="SELECT count(DISTINCT status) FROM d_1")
    prompt.unlink()
    agent_with(**settings).verify(f"Hello team. {claim}")
    assert shown in prompt.read_text()
