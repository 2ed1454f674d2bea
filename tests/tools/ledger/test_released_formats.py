"""A ledger and a policy file of each released format. The files in tests/released are never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import postgres
from ledgers import contents, writegate
from scripted_reviewers import NO_MODEL
from writegate import NodeKind, Writegate
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.migrations import MIGRATIONS
from writegate_tools.ledger.session import insertion
from writegate_tools.ledger.tables import tables

RELEASED = Path(__file__).parents[2] / "released"
HEAD = "5:d94576adaca25285c08d45dde6d5747eefbe0d0edb47c2aa569a6a1a53536b54"


def test_a_ledger_of_format_1_opens_whole_and_goes_on(tmp_path):
    db = tmp_path / "ledger.db"
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((RELEASED / "ledger-1.sql").read_text(encoding="utf-8"))
    gate = Writegate(db=db, model_dir=NO_MODEL)

    assert {node.kind for node in gate.graph(task="parent").nodes} == set(NodeKind)
    assert [reliance.decision for reliance in gate.impact("d_1").written] == ["v_1"]
    assert gate.impact("d_5").retraction.reason == "it was open"
    assert "on-call" in writegate("show", "v_2", "--db", db).output
    assert "triage-bot" in writegate("token", "list", "--db", db).output
    assert "it was signed" in writegate("console", "--cases", "--db", db).output
    assert "0 of 3" in writegate("replay", "--policy", "default", "--db", db).output
    assert gate.verify_write("The canteen is shut [REF|d_5].", "ticket", task="other").id == "v_4"
    assert writegate("audit", "--db", db, "--head", HEAD).output.startswith("INTACT")


def test_a_policy_of_format_1_loads_with_every_key(tmp_path):
    gate = Writegate(db=tmp_path / "ledger.db", policy=RELEASED / "policy-1.toml")
    assert gate.verify_write("Thanks!", "wiki").threshold == 70


def test_a_ledger_of_format_1_in_postgresql_is_migrated_whole(monkeypatch):
    url = postgres.new_database()
    with monkeypatch.context() as release, closing(sqlite3.connect(":memory:")) as old:
        for later in list(MIGRATIONS)[1:]:
            release.delitem(MIGRATIONS, later)
        old.executescript((RELEASED / "ledger-1.sql").read_text(encoding="utf-8"))
        rows = {
            table: old.execute(f"SELECT {', '.join(table.columns)} FROM {table.name}").fetchall() for table in tables()
        }
        with closing(Ledger(url)) as ledger, ledger.writing() as db:
            for table in rows:
                db.execute_many(insertion(table.name, table.columns), rows[table])
    migrated = contents(url)
    for table, before in rows.items():
        assert [row[: len(table.columns)] for row in migrated[table.name]] == sorted(before)
    assert writegate("audit", "--db", url, "--head", HEAD).output.startswith("INTACT")
