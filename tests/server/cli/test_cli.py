"""The commands, run as processes."""

import json
import os
import shlex
import subprocess
import sys
import textwrap

import pytest

from stand_in_programs import examined_then

PODS = "NAME      STATUS    RESTARTS\nledger-1  Running   0\nmailer-2  Pending   4\n"
NOTE = "The auditor signed the quarterly report.\n"
REWORDED = "The quarterly report was signed by the auditor."
WRONG = "Pod ledger-1 is Pending."
GATE = ("--model-dir", "/no-model")
ON_TICKET = ("--surface", "ticket", "--source", "live:pods.txt", "--source", "recorded:note.txt")

SCRIPTED_REVIEWER = """
def opinion(claim):
    said = set(claim["claim"].split())
    lines = [(s["key"], line) for s in material["sources"] for line in s["content"].splitlines()]
    key, line = max(lines, key=lambda pair: len(said & set(pair[1].split())))
    verdict = open(sys.argv[1]).read()
    if verdict == "careful":
        verdict = "contradicted" if said & {"rejected", "lost"} else "supported"
    return {"id": claim["id"], "quotes": [{"source": key, "text": line}], "reason": "as read", "verdict": verdict}
print(json.dumps({"claims": [opinion(claim) for claim in material["claims"]]}))
"""


@pytest.fixture
def writegate(tmp_path):
    """Runs the command in a folder with some evidence. `before` is Python code that plants a fault in the process."""
    (tmp_path / "pods.txt").write_text(PODS)
    (tmp_path / "note.txt").write_text(NOTE)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("WRITEGATE_", "FORCE_"))}
    defaults = {"WRITEGATE_DB": "ledger.db", "COLUMNS": "120", "PYTHONIOENCODING": "utf-8"}

    def run(*arguments, stdin="", before="", stdout=subprocess.PIPE, **variables):
        start = (
            ["-c", f"{textwrap.dedent(before)}\nfrom writegate.__main__ import main\nmain()"]
            if before
            else ["-m", "writegate"]
        )
        done = subprocess.run(
            [sys.executable, *start, *arguments],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=tmp_path,
            env=inherited | defaults | variables,
            timeout=600,
        )
        done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        done.words = " ".join(done.stdout.split())
        return done

    return run


@pytest.fixture
def reviewer(tmp_path):
    """The name of a reviewer that gives this verdict, or the right one if it is `careful`."""
    (tmp_path / "reviewer.py").write_text("import json, sys" + examined_then(SCRIPTED_REVIEWER))

    def behaving(verdict):
        (tmp_path / "verdict").write_text(verdict)
        return "command:" + shlex.join([sys.executable, "reviewer.py", "verdict"])

    return behaving


def test_check_allows_a_true_draft_with_the_local_model(writegate, tmp_path):
    (tmp_path / "draft.md").write_text(REWORDED)
    done = writegate("check", "draft.md", *ON_TICKET, "--all", "--deadline", "300")
    assert done.returncode == 0, done.stdout
    assert f"«{REWORDED}»[1 supported]" in done.stdout
    assert "d_2 (recorded, declared) note.txt > The auditor signed the quarterly report." in done.words
    assert "ALLOW v_1" in done.stdout


def test_check_blocks_a_false_draft_and_prints_the_proof_the_fix_and_the_score(writegate, reviewer):
    done = writegate("check", *ON_TICKET, "--all", "--reviewer", reviewer("contradicted"), stdin=WRONG)
    assert done.returncode == 1
    for shown in (f"«{WRONG}»[1 contradicted]", "d_1 (live, declared) pods.txt", "fix correct it"):
        assert shown in done.words
    assert "70 start -70 claim 1: contradicted (knowledge) = 0 score, against a threshold of 55" in done.words


def test_check_shows_a_pinned_reference_as_pinned(writegate, reviewer, tmp_path):
    (tmp_path / "team.toml").write_text('references = ["note.txt"]')
    options = ("--all", "--surface=chat", "--policy=team.toml", "--reviewer", reviewer("careful"))
    done = writegate("check", *options, stdin=REWORDED)
    assert "d_1 (reference, pinned) note.txt" in done.stdout


def test_a_model_that_cannot_load_is_unverified_with_the_cause_and_the_gate_still_blocks(writegate):
    done = writegate("check", "-", *ON_TICKET, "--json", "--model-dir", "nowhere", stdin=REWORDED)
    assert done.returncode == 3
    assert "the model folder `nowhere` lacks" in json.loads(done.stdout)["claims"][0]["reason"]
    assert writegate("check", *ON_TICKET, "--model-dir", "nowhere", stdin=WRONG).returncode == 1


def test_a_download_that_outlasts_any_deadline_is_waited_for(writegate, reviewer):
    download = """
        import math, anyio
        from writegate_tools.review.llm.command import CommandBackend
        async def ready(self):
            if anyio.current_effective_deadline() == math.inf:
                self.loaded = True
            assert self.loaded
        CommandBackend.loaded, CommandBackend.ready = False, ready
    """
    done = writegate("check", *ON_TICKET, "--reviewer", reviewer("careful"), stdin=REWORDED, before=download)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("fault", "status"), [("RuntimeError('planted')", 3), ("KeyboardInterrupt", 130)])
def test_a_crash_or_an_interrupt_looks_like_neither_allow_nor_block(writegate, fault, status):
    plant = f"""
        from writegate_tools.runtime import Runtime
        def fail(*_): raise {fault}
        Runtime.require_surface = fail
    """
    done = writegate("check", *ON_TICKET, *GATE, stdin=WRONG, before=plant)
    assert (done.returncode, done.stdout) == (status, "")


def test_a_closed_pipe_does_not_change_the_exit_status(writegate):
    reading, writing = os.pipe()
    os.close(reading)
    done = writegate("check", *ON_TICKET, *GATE, stdin="Thanks!", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_byte_order_mark_and_crlf_read_like_clean_text(writegate, tmp_path):
    def windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    def claims(db, *draft, stdin=""):
        result = json.loads(writegate("check", *draft, *ON_TICKET, *GATE, "--json", "--db", db, stdin=stdin).stdout)
        return result | {"tiers": [tier | {"seconds": 0} for tier in result["tiers"]]}

    draft = f"# Update\n\n{WRONG}\n"
    clean = claims("clean.db", stdin=draft)
    (tmp_path / "pods.txt").write_bytes(windows(PODS))
    (tmp_path / "draft.md").write_bytes(windows(draft))
    assert clean["decision"] == "block"
    assert claims("file.db", "draft.md") == claims("piped.db", stdin=windows(draft)) == clean


def test_each_check_is_a_new_task_unless_one_is_named(writegate, reviewer):
    def sources(*options):
        asked = ("--surface", "ticket", "--reviewer", reviewer("contradicted"), "--json")
        return json.loads(writegate("check", *asked, *options, stdin=WRONG).stdout)["claims"][0]["sources"]

    assert sources("--source", "live:pods.txt") == ["d_1"]
    assert sources() == []
    sources("--source", "live:pods.txt", "--task", "deploy")
    assert sources("--task", "deploy") == ["d_2"]


def test_an_old_live_file_is_taken_as_read_now_and_options_come_from_variables(writegate, reviewer, tmp_path):
    os.utime((tmp_path / "pods.txt").rename(tmp_path / "my pods.txt"), (0, 0))
    done = writegate(
        "check",
        stdin="Pod ledger-1 is Running.",
        WRITEGATE_SURFACE="ticket",
        WRITEGATE_SOURCE="'live:my pods.txt' recorded:note.txt",
        WRITEGATE_REVIEWER=reviewer("supported"),
        WRITEGATE_JSON="1",
    )
    result = json.loads(done.stdout)
    assert (result["decision"], result["claims"][0]["provenance"]) == ("allow", "live")


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["--surface", "wiki"], WRONG, "the surfaces are scratch, chat"),
        (["--source", "knowledge:pods.txt"], WRONG, "the classes are live, reference, recorded, memory"),
        (["--source", "pods.txt"], WRONG, "is not CLASS:FILE"),
        (["--source", "live:absent.txt"], WRONG, "cannot read `absent.txt`"),
        (["absent.md"], "", "cannot read `absent.md`"),
        (["--db", "pods.txt"], WRONG, "is damaged or is not a ledger"),
        (["--policy", "lenient"], WRONG, "the packs are default, strict, rag"),
        (["--deadline", "nan"], WRONG, "nan is not a number"),
        (["--colour"], WRONG, "No such option"),
        ([], b"\xef\xbb\xbf \r\n", "the draft is empty"),
        ([], b"\x89PNG\0\0", "not UTF-8"),
        pytest.param([], "word " * 21_000, "limit of 100 kB", id="just too long"),
        pytest.param([], "word " * 90_000, "limit of 100 kB", id="far too long"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_cause(writegate, tmp_path, arguments, stdin, cause):
    done = writegate("check", *ON_TICKET, *GATE, *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "pods.txt").read_text() == PODS


def test_markup_and_terminal_escapes_in_a_draft_stay_text(writegate):
    checked = writegate("check", *ON_TICKET, *GATE, "--all", stdin=f"[/red] :smile: \x1b[2J\x9b\u202e\n\n{WRONG}")
    for done in (checked, writegate("log"), writegate("show", "v_1")):
        assert r"[/red] :smile: \x1b[2J\x9b\u202e" in done.stdout
        assert not set("\x1b\x9b\u202e") & set(done.stdout)


def test_a_terminal_without_unicode_still_gets_the_decision(writegate):
    options = ("--all", "--reviewer", "command:false")
    done = writegate("check", *ON_TICKET, *options, stdin=f"{REWORDED} 🚀", PYTHONIOENCODING="ascii")
    assert done.returncode == 3
    assert "UNVERIFIED v_1" in done.stdout


def test_log_and_show_give_back_what_check_decided(writegate, reviewer):
    options = ("--all", "--reviewer", reviewer("contradicted"), "--task", "first")
    printed = writegate("check", *ON_TICKET, *options, stdin=WRONG).stdout
    result = json.loads(writegate("check", *ON_TICKET, *GATE, "--json", stdin=REWORDED).stdout)

    shown = writegate("show", "v_1")
    assert shown.returncode == 0
    assert shown.stdout.endswith(printed)
    stored = json.loads(writegate("show", "v_2", "--json").stdout)
    assert stored.items() >= (result | {"text": REWORDED}).items()

    rows = [row.split() for row in writegate("log").stdout.splitlines() if row.startswith("v_")]
    assert [(row[0], row[3]) for row in rows] == [("v_2", "unverified"), ("v_1", "block")]
    assert json.loads(writegate("log", "--json", "--limit", "1").stdout) == [stored]
    assert [entry["id"] for entry in json.loads(writegate("log", "--json", "--task", "first").stdout)] == ["v_1"]

    unknown = writegate("show", "v_3")
    assert unknown.returncode == 2
    assert "no decision `v_3`" in unknown.stderr


def test_log_of_a_missing_ledger_says_so_and_makes_none(writegate, tmp_path):
    assert writegate("log").stdout == "No decisions in `ledger.db`.\n"
    assert not (tmp_path / "ledger.db").exists()


def test_policy_prints_a_file_merged_with_its_pack(writegate, tmp_path):
    (tmp_path / "team.toml").write_text(
        'extends = "strict"\nsurfaces.wiki = "record"\nfreshness.by_origin."df *" = 60\n'
        'stakes.record = {threshold = 75, guess_headings = ["Ideas"]}'
    )
    words = writegate("policy", "--policy", "team.toml").words
    for shown in ("change, wiki 75", 'only under "Ideas"', "60 s for an origin like `df *`", "memory at best"):
        assert shown in words
    assert "definition live, reference, recorded reference reference" in words
    assert json.loads(writegate("policy", "--policy", "team.toml", "--json").stdout)["surfaces"]["wiki"] == "record"


@pytest.mark.parametrize("policy", ["default", "strict"])
def test_doctor_passes_the_local_model_and_adds_nothing_to_the_ledger(writegate, policy):
    done = writegate("doctor", "--policy", policy, "--deadline", "300")
    assert done.returncode == 0, done.stdout
    assert "will refuse most real commit messages" in done.words
    assert json.loads(writegate("log", "--json").stdout) == []


@pytest.mark.parametrize("policy", ["default", "strict"])
def test_doctor_is_not_satisfied_by_the_gate_alone(writegate, policy):
    done = writegate("doctor", "--policy", policy, "--reviewer", "command:false")
    assert done.returncode == 1
    assert "`false` exited with status 1" in done.words
    assert "repair: check that the program" in done.words


@pytest.mark.parametrize(
    ("verdict", "mistake"), [("supported", "passed the false draft"), ("unsure", "refused the true draft")]
)
def test_doctor_notices_when_a_sound_reviewer_starts_to_give_one_answer(writegate, reviewer, verdict, mistake):
    assert writegate("doctor", "--reviewer", reviewer("careful")).returncode == 0
    done = writegate("doctor", "--reviewer", reviewer(verdict))
    assert done.returncode == 1
    assert mistake in done.words


def test_doctor_says_when_only_a_draft_of_real_size_is_too_slow(writegate, reviewer, tmp_path):
    slow = "import json, sys, time" + examined_then(
        f'time.sleep(11 * (len(material["sources"]) > 50)){SCRIPTED_REVIEWER}'
    )
    (tmp_path / "reviewer.py").write_text(slow)
    done = writegate("doctor", "--reviewer", reviewer("careful"), "--deadline", "10")
    assert done.returncode == 0, done.stdout
    assert "passed its examination" in done.words and "kB of evidence. Past the deadline of 10 s" in done.words


def test_doctor_does_not_wait_minutes_for_a_reviewer_that_hangs(writegate):
    done = writegate("doctor", "--reviewer", "command:sleep 600", "--deadline", "0.1")
    assert done.returncode == 1 and "time limit of 1.2 s" in done.words


def test_doctor_tests_the_reviewer_that_a_policy_names_for_a_surface_of_its_own(writegate, reviewer, tmp_path):
    (tmp_path / "team.toml").write_text(
        'surfaces = {scratch = "shared", notebook = "scratch"}\nstakes.scratch.reviewer = "command:false"'
    )
    done = writegate("doctor", "--policy", "team.toml", "--reviewer", reviewer("careful"))
    assert done.returncode == 1
    assert done.words.count("FAIL") == 1
    assert "FAIL notebook: the reviewer `command:false`" in done.words


def test_doctor_does_not_blame_the_reviewer_for_a_high_threshold(writegate, reviewer, tmp_path):
    (tmp_path / "team.toml").write_text('stakes.record = {threshold = 90, bars.fact = ["reference"]}')
    done = writegate("doctor", "--policy", "team.toml", "--reviewer", reviewer("careful"))
    assert done.returncode == 0
    assert "does not reach the threshold of 90" in done.words


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--db", "pods.txt"], "is damaged"),
        (["--policy", "absent.toml"], "neither a file nor a pack"),
        (["--policy", "closed.toml"], "add `reference` to `stakes.shared.bars.fact`"),
        (["--reviewer", "local", "--model-dir", "nowhere"], "the model folder `nowhere` lacks"),
    ],
)
def test_doctor_names_what_to_repair(writegate, reviewer, tmp_path, options, said):
    (tmp_path / "closed.toml").write_text('extends = "strict"\nstakes.shared.bars.fact = ["live"]')
    done = writegate("doctor", "--reviewer", reviewer("careful"), *options)
    assert done.returncode == 1
    assert said in done.words
    assert "repair:" in done.words


def test_demo_blocks_then_allows_with_the_local_model(writegate):
    done = writegate("demo", "--db", "demo.db", "--deadline", "300")
    assert done.returncode == 0, done.stdout + done.stderr
    logged = json.loads(writegate("log", "--db", "demo.db", "--json").stdout)
    assert [entry["decision"] for entry in logged] == ["allow", "block"]


def test_demo_fails_if_the_story_does_not_happen_and_leaves_no_ledger(writegate, tmp_path):
    (tmp_path / "strict.json").write_text('{"supported": 0.999999999, "refuted": 0.1}')
    options = ("--thresholds", str(tmp_path / "strict.json"), "--deadline", "300")
    done = writegate("demo", *options, XDG_DATA_HOME=str(tmp_path / "data"))
    assert done.returncode == 1
    assert "should have been" in done.stderr
    assert not list(tmp_path.rglob("*.db"))


def test_help_imports_nothing_heavy(writegate):
    done = writegate("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"mcp", "numpy", "pydantic", "rich", "sklearn", "sqlite_utils"}
