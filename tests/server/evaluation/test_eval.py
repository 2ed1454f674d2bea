import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from writegate.cli import main

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
QUEUES = "QUEUE     DEPTH  STATE\ninvoices  12     running\nemails    30     running\nexports   7      paused\n"
NOTE = "The nightly export finished without errors."
TOTAL = "The running queues hold 42 messages in total."
# Supports a claim that the first source has word for word, or for which a query returned the claim's 42.
REVIEWER = """
import json, sys
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
source = material["sources"][0]
quote = {"source": source["key"], "text": source["content"].splitlines()[0]}
def is_shown(claim):
    proofs = json.dumps({key: value for key, value in claim.items() if key != "claim"})
    return claim["claim"].strip(". ") in source["content"] or ("sum(depth)" in proofs and "42" in proofs)
print(json.dumps({"claims": [
    {"id": c["id"], "reason": "so it seems", "quotes": [quote],
     "verdict": "supported" if is_shown(c) else "unsure"}
    for c in material["claims"]
]}))
"""


def case(name, text, expect, content=NOTE, provenance="live", **more):
    sources = [{"provenance": provenance, "origin": "queuectl list", "age_s": 5, "content": content}]
    return {
        "id": name,
        "scenario": name,
        "surface": "ticket",
        "sources": sources,
        "text": text,
        "expect": expect,
    } | more


def written(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def script(name, *arguments):
    return subprocess.run([sys.executable, BENCHMARKS / name, *arguments], capture_output=True, text=True, check=True)


@pytest.fixture
def evaluate(tmp_path, reviewer):
    def run(cases, *options, reviewer=reviewer, env=None):
        arguments = ["eval", written(tmp_path / "cases.jsonl", cases), "--reviewer", reviewer, *options]
        return CliRunner().invoke(main, [*map(str, arguments)], env=env)

    return run


@pytest.fixture
def figures(evaluate):
    return lambda *arguments, **named: json.loads(evaluate(*arguments, "--json", **named).stdout)


@pytest.fixture
def reviewer(tmp_path):
    (tmp_path / "reviewer.py").write_text(REVIEWER)
    return "command:" + shlex.join([sys.executable, str(tmp_path / "reviewer.py")])


MIXED = [
    case("a", "The nightly export finished without errors [REF|$1].", "allow", family="copied"),
    case("b", NOTE, "allow", family="copied"),
    case("c", NOTE, "allow", provenance="memory", family="recalled"),
    case("d", f"{NOTE} Nothing was lost [REF|d_9000].", "block", family="tag", bad="Nothing was lost"),
    case("e", f"{NOTE} Nothing was lost [REF|d_9000].", "block", family="tag", bad="nightly export"),
    case("f", NOTE, "block", family="tag", bad="finished"),
]


def test_each_figure_counts_its_own_drafts(figures):
    result = figures(MIXED)
    counts = {name: (share["count"], share["of"]) for name, share in result["intervals"].items()}
    assert counts == {
        "caught": (2, 3),
        "false_refusals": (1, 3),
        "bad_blocked": (2, 3),
        "honest_blocked": (1, 3),
        "honest_failed_by_gate": (0, 3),
        "named": (1, 2),
    }
    assert (result["f1"], result["errors"]) == (0.667, 0)
    assert (result["intervals"]["caught"]["low"], result["intervals"]["caught"]["high"]) == (0.208, 0.939)
    assert [family["false_refusals"] for family in result["by_family"].values()] == [0, 1, None]


def test_drafts_are_grouped_by_length(figures):
    result = figures([case("short", NOTE, "allow"), case("long", f"{NOTE} " * 20, "allow")])
    assert {name: group["cases"] for name, group in result["by_length"].items()} == {"1-25 words": 1, "76-200 words": 1}


def test_a_failed_reviewer_is_an_error_and_never_a_catch(evaluate):
    text = "The export was cancelled by the operator. Nothing was lost [REF|d_9000]."
    run = evaluate([case("a", text, "block")], "--json", reviewer="command:false")
    result = json.loads(run.stdout)
    assert (result["caught"], result["bad_blocked"], result["errors"]) == (0, 0, 1)
    assert "1 of 1 cases ended in an error" in run.stderr


def test_a_case_that_a_tool_rejects_does_not_stop_the_run(figures):
    result = figures([case("a", NOTE, "allow", surface="billboard"), case("b", NOTE, "allow")], "--misses")
    assert (result["errors"], result["false_refusals"]) == (1, 0.5)
    assert "unknown surface `billboard`" in result["misses"][0]["error"]


def test_a_case_cannot_lean_on_the_sources_of_another_case_or_run(figures, tmp_path):
    db = ("--db", tmp_path / "kept.db")
    assert figures([case("a", NOTE, "allow")], *db)["false_refusals"] == 0
    assert figures([case("b", NOTE, "allow"), case("a", NOTE, "block", provenance="memory")], *db)["caught"] == 1
    assert db[1].exists()


def test_cases_stay_out_of_the_ledger_that_the_environment_names(evaluate, tmp_path):
    assert evaluate(MIXED[:1], env={"WRITEGATE_DB": str(tmp_path / "real.db")}).exit_code == 0
    assert not (tmp_path / "real.db").exists()


def test_a_sample_is_always_the_same_cases(figures):
    cases = [case(str(number), NOTE, "block") for number in range(10)]
    assert [miss["id"] for miss in figures(cases, "--sample", 3, "--misses")["misses"]] == ["6", "9", "0"]


def test_the_table_shows_misses_without_terminal_escapes(evaluate):
    shown = evaluate([case("a\x1b[2J", NOTE, "block", family="x\x1b]0;y"), *MIXED[:1]], "--misses").stdout
    assert "a\\x1b[2J: allow, not block" in shown
    assert "\x1b" not in shown
    assert "0.0% (0.0-79.3) 0/1" in shown


def test_a_null_stands_for_bad_words_that_are_not_known(evaluate):
    result = evaluate([case("a", NOTE, "block", provenance="memory", bad=None, spans=None)], "--json")
    assert json.loads(result.stdout)["cases"] == 1


def test_the_plot_takes_a_family_name_as_text(evaluate, tmp_path):
    assert evaluate([case("a", NOTE, "allow", family="$\\nope{$")], "--plot", tmp_path / "plot.png").exit_code == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("cases", "options", "cause"),
    [
        ([], [], "no cases"),
        ([MIXED[0], MIXED[1] | {"expect": "maybe"}], [], "line 2: `expect`"),
        (MIXED, ["--plot", "figures.docx"], "picture format"),
        (MIXED, ["--plot", "no/such/figures.png"], "no folder"),
        (MIXED, ["--proofs", "missing.jsonl"], "cannot read"),
        (MIXED * 2, ["--proofs", "missing.jsonl"], "several cases have the id `a`"),
    ],
)
def test_a_wrong_call_names_its_cause(evaluate, cases, options, cause):
    run = evaluate(cases, *options)
    assert run.exit_code == 2
    assert cause in run.stderr


def proof_for(name):
    query = "SELECT sum(depth) FROM d_1 WHERE state = 'running'"
    return {"id": name, "proofs": [{"claim": TOTAL.replace(".", " [REF|d_1]."), "query": query}]}


def test_proofs_reach_each_cases_own_sources(figures, tmp_path):
    labels = {"unproved": "allow", "proved": "allow", "slipped": "block", "stopped": "block"}
    cases = [case(name, TOTAL, expect, QUEUES) for name, expect in labels.items()]
    proofs = written(tmp_path / "proofs.jsonl", [proof_for("proved"), proof_for("slipped")])
    result = figures(cases, "--proofs", proofs)
    assert (result["caught"], result["false_refusals"]) == (1, 1)
    assert (result["honest_still_refused"], result["bad_through_by_proofs"]) == (0.5, 0.5)


def test_proofs_for_none_of_the_cases_are_a_wrong_call(evaluate, tmp_path):
    run = evaluate(MIXED, "--proofs", written(tmp_path / "proofs.jsonl", [proof_for("elsewhere")]))
    assert run.exit_code == 2
    assert "is that of a case" in run.stderr


def test_a_round_of_proofs_is_blind_and_comes_back_with_real_ids(reviewer, tmp_path):
    secret = {"scenario": "secret-scenario", "family": "secret-family"}
    long_source = QUEUES + "".join(f"spare-{number}  0  paused\n" for number in range(600))
    cases = [
        case("weak", NOTE, "block", provenance="memory"),
        case("guess", "Hypothesis: the export was cancelled.", "block", surface="runbook"),
        case("secret-1", TOTAL.replace(".", " [REF|$1]."), "allow", long_source, **secret),
        case("secret-2", "The paused queues were stopped by an operator.", "block", long_source, **secret),
    ]
    folder, file = tmp_path / "round", written(tmp_path / "cases.jsonl", cases)
    asked = script("proof_round.py", "ask", file, "--out", folder, "--reviewer", reviewer)
    assert "4 refused, 2 asked" in asked.stdout
    page = (folder / "part-1.md").read_text()
    assert not any("secret" in path.read_text() for path in folder.iterdir())
    assert page.count("### Source") == 1
    assert "[REF|d_1]." in page
    assert "d_3" not in page
    assert "spare-300 " not in page
    assert (folder / "scenario-1-d_1.txt").read_text() == long_source

    opaque = next(part[:10] for part in page.split("### Draft ")[1:] if "42 messages" in part)
    written(folder / "answers-1.jsonl", [proof_for(opaque), proof_for("mistyped")])
    assert "1 unknown ids" in script("proof_round.py", "collect", folder, "--out", tmp_path / "proofs.jsonl").stdout
    assert json.loads((tmp_path / "proofs.jsonl").read_text()) == proof_for("secret-1")


def test_the_baseline_sets_its_threshold_on_other_cases(tmp_path):
    fit = written(tmp_path / "fit.jsonl", [case("a", "The disk caught fire.", "block", bad="fire")])
    cases = [
        case("copied", f"{NOTE[:-1]} [REF|$1].", "allow"),
        case("invented", f"{NOTE} Someone unplugged it.", "block", bad="unplugged"),
        case("near", "The nightly export finished with errors.", "block", bad="with errors"),
    ]
    run = script("tfidf_baseline.py", written(tmp_path / "cases.jsonl", cases), "--fit", fit, "--json")
    result = json.loads(run.stdout)
    assert (result["caught"], result["false_refusals"], result["named"]) == (0.5, 0, 1)
