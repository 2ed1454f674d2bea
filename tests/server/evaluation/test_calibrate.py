import json

import pytest
from click.testing import CliRunner

from writegate.cli import main

NOTE = "The nightly export finished without errors, and the finance team received the report."
TRUE = "The finance team got the report."
FALSE = "The finance team never received the report."


def cases(scenarios, bad=FALSE):
    """Scenarios that are all alike, so that the model reads only two claims."""
    shared = {"surface": "ticket", "sources": [{"provenance": "recorded", "content": NOTE}]}
    return [
        {"id": f"{expect}-{number}", "scenario": f"s{number}", "text": text, "expect": expect, **shared}
        for number in range(scenarios)
        for text, expect in ((TRUE, "allow"), (bad, "block"))
    ]


@pytest.fixture
def run(tmp_path):
    def invoke(command, lines, *options):
        (tmp_path / "cases.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return CliRunner().invoke(main, [command, *map(str, (tmp_path / "cases.jsonl", "--deadline", 300, *options))])

    return invoke


def test_refitted_thresholds_mend_strict_ones_on_unfitted_cases_and_can_be_used(run, tmp_path):
    strict, out = tmp_path / "strict.json", tmp_path / "thresholds.json"
    strict.write_text(json.dumps({"supported": 0.999999999, "with_proof": 0.9999, "refuted": 0.9}))
    result = json.loads(run("calibrate", cases(11), "--thresholds", strict, "--out", out, "--json").stdout)
    assert (result["fitted"]["cases"], result["before"]["cases"], result["after"]["cases"]) == (12, 10, 10)
    assert result["before"]["false_refusals"] == 1
    assert (result["after"]["caught"], result["after"]["false_refusals"]) == (1, 0)
    assert json.loads(out.read_text()) == result["after"]["thresholds"]
    assert json.loads(run("eval", cases(1), "--thresholds", out, "--json").stdout)["f1"] == 1


def test_a_rate_that_no_threshold_reaches_is_refused_and_nothing_is_saved(run, tmp_path):
    result = run("calibrate", cases(10, bad="Thanks, everyone!"), "--out", tmp_path / "thresholds.json")
    assert result.exit_code == 2
    assert "95% cannot be reached: the strictest thresholds catch 0 of the 5" in result.stderr
    assert not (tmp_path / "thresholds.json").exists()


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        (cases(9), [], "too few cases"),
        ([case | {"scenario": "one"} for case in cases(30)], [], "0 bad and 0 honest to measure on"),
        ([case | {"scenario": ""} for case in cases(30)], [], "0 bad and 0 honest to measure on"),
        ([case for case in cases(30) if case["expect"] == "allow"], [], "0 bad and 15 honest"),
        (cases(10), ["--reviewer", "command:false"], "only the `local` reviewer"),
        (cases(10), ["--catch", "95"], "such as 0.95"),
        (cases(10), ["--catch", "nan"], "such as 0.95"),
        (cases(10), ["--out", "no/such/thresholds.json"], "no folder"),
    ],
)
def test_a_wrong_call_names_its_cause(run, lines, options, cause):
    result = run("calibrate", lines, *options)
    assert result.exit_code == 2
    assert cause in result.stderr
