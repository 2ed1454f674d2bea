"""`writegate report`, and the filters and reasons of `writegate log`."""

import json
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest

from console_scene import PODS, WRONG_POD, Author, scripted_reviewer
from ledgers import contents, db_fixture, writegate  # noqa: F401
from writegate_tools.ledger.writes import approve

TRUE, INVENTED = "Pod checkout-7d9f4 is in CrashLoopBackOff.", "The outage was caused by a failover."
OPEN = "The engineer on call is weary."


@pytest.fixture
def author(db, tmp_path):
    author = Author(db, scripted_reviewer(tmp_path), "incident")
    author.now = datetime(2026, 3, 2, 12, tzinfo=UTC)
    with closing(author.runtime.ledger):
        yield author


def report(db, *options):
    done = writegate("report", "--db", db, "--json", "--since", "all", *options)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def words(*arguments):
    return " ".join(writegate(*arguments).output.split())


def test_every_write_is_counted_once_by_decision_outcome_cause_and_day(author, db):
    author.hold()
    approve(author.runtime.ledger, author.hold(), "ada", author.now)
    assert author.comment(WRONG_POD).passes
    author.hold(INVENTED)
    assert author.comment(TRUE).passes
    author.wait(2 * 86_400)
    author.comment(INVENTED + " Really.", observe=True)
    author.verify(OPEN)
    author.uncheckable()
    author.uncheckable(observe=True)

    found = report(db)
    assert (found["total"], found["decisions"]) == (9, {"allow": 1, "block": 5, "unverified": 3})
    outcomes = {"allowed": 1, "stopped": 4, "observed": 2, "warned": 0, "overridden": 1, "check_only": 1}
    assert found["outcomes"] == outcomes
    causes = [(cause["cause"], cause["count"], cause["stopped"], cause["observed"]) for cause in found["causes"]]
    assert causes == [
        ("contradicted", 3, 2, 0),
        ("unsupported", 2, 1, 1),
        ("unverified", 1, 0, 0),
        ("unchecked", 2, 1, 1),
    ]
    assert (found["retries"], found["overrides"]) == ({"total": 3, "allowed": 1}, {"approved": 1, "used": 1})
    assert [(day["day"], day["block"]) for day in found["days"]] == [
        ("2026-03-02", 4),
        ("2026-03-03", 0),
        ("2026-03-04", 1),
    ]
    assert [(catch["id"], catch["tries"]) for catch in found["catches"]] == [("v_3", 3), ("v_6", 1), ("v_4", 1)]
    assert report(db, "--until", "2026-03-02")["total"] == 5
    assert report(db, "--since", "2026-03-03")["total"] == 4

    printed = words("report", "--db", db, "--since", "all")
    for shown in ("1 allowed, 5 blocked, 3 unverified (2 could not be checked at all)", "2 would have been stopped"):
        assert shown in printed
    assert "«Pod orders-db-0 keeps restarting.» it has no restarts" in printed


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_time_and_tokens_are_summed_over_the_reviews_that_have_them(author, db):
    author.read("kubectl get pods", PODS)
    costs = [{"seconds": 2.0, "input_tokens": 900, "output_tokens": 40}, {"seconds": 1.0, "input_tokens": None}, {}]
    for cost in costs:
        result = author.verify(TRUE)
        tiers = [{"name": "reviewer", "status": "ran", "claims": 1, "detail": "scripted", **cost}]
        stored = json.dumps(result.model_dump(mode="json", exclude={"id"}) | {"tiers": tiers})
        with author.runtime.ledger.writing() as session:
            session.execute("UPDATE decisions SET result = ? WHERE id = ?", stored, int(result.id[2:]))
    expected = "3 reviews; 3.0 s in all, 1.50 s at the median; 900 tokens in and 40 out (known for 1)"
    assert expected in words("report", "--db", db, "--since", "all")


def test_log_filters_by_decision_and_gives_the_reason(author, db):
    held, invented = author.hold(), author.hold(INVENTED)
    allowed, unsure = author.verify(TRUE, "chat").id, author.verify(OPEN).id

    def logged(*options):
        return [entry["id"] for entry in json.loads(writegate("log", "--db", db, "--json", *options).stdout)]

    assert logged("--decision", "block") == [invented, held]
    assert logged("--decision", "block", "--limit", "1") == [invented]
    assert logged("--decision", "allow", "--decision", "unverified") == [unsure, allowed]
    assert logged("--surface", "chat") == [allowed]
    assert logged("--since", "2026-03-03") == []
    assert "contradicted: it has no restarts" in words("log", "--db", db)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_secret_in_the_reason_of_an_unchecked_write_is_not_stored(author, db):
    token = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"
    author.guard.refuse("curl", f"`{token}` cannot be read \ud800")
    [stored] = contents(db)["unchecked_writes"]
    assert "cannot be read" in str(stored) and token not in str(stored)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_refusal_does_not_wait_for_a_locked_ledger_and_is_recorded_later(author, db):
    author.runtime.ledger.masked("a first use makes the masking key")
    running = set(threading.enumerate())
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert not author.guard.refuse("git commit", "the ledger is busy").passes
    for thread in set(threading.enumerate()) - running:
        thread.join()
    assert report(db)["decisions"]["unverified"] == 1


def test_a_missing_ledger_has_an_empty_report_and_a_bad_period_is_named(tmp_path):
    db = tmp_path / "typo.db"
    assert report(db)["decisions"] == {"allow": 0, "block": 0, "unverified": 0}
    assert f"No writes in `{db}`" in words("report", "--db", db)
    assert not db.exists()
    for options, cause in [
        (["--since", "last week"], "is not a time"),
        (["--since", "1d", "--until", "2d"], "is empty"),
    ]:
        done = writegate("report", "--db", db, *options)
        assert (done.exit_code, cause in done.output) == (2, True)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_check_prints_what_was_refused_and_the_rest_on_request(db, tmp_path):
    (tmp_path / "pods.txt").write_text(PODS)
    (tmp_path / "draft.md").write_text(f"{TRUE}\n\n" * 30 + WRONG_POD)
    check = ["check", tmp_path / "draft.md", "--surface=ticket", f"--source=live:{tmp_path / 'pods.txt'}", "--db", db]
    brief, whole = (writegate(*check, "--reviewer", scripted_reviewer(tmp_path), *more) for more in ([], ["--all"]))
    assert (brief.exit_code, whole.exit_code) == (1, 1)
    assert "it has no restarts" in brief.output and TRUE not in brief.output
    assert len(brief.output.splitlines()) < 12
    assert whole.output.count(f"supported] {TRUE}") == 31

    failed = writegate(*check, "--reviewer", "command:false")
    assert failed.exit_code == 3
    assert failed.output.count(" fix ") == 1
