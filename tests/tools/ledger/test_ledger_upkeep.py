"""`writegate prune` and `writegate copy`."""

from contextlib import closing

import pytest

import postgres
from ledgers import contents, db_fixture, execute, start_fixture, writegate  # noqa: F401
from scripted_reviewers import CLAIM, NOTE, QUOTE
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.audit import audit
from writegate_tools.ledger.tables import tables

DAY = 86400
UNQUOTED = "The canteen reopened"


@pytest.fixture
def author(start):
    """Has a source and a decision from 40 days ago, in a task that still runs."""
    author = start()
    author.task = "boilers"
    author.wait(-40 * DAY)
    author.register(NOTE, "reference", "cat handover.txt")
    assert author.verify(QUOTE).decision == "allow"
    author.wait(40 * DAY)
    author.register("The lift was serviced.", "reference")
    return author


def test_old_text_is_dropped_and_the_trail_is_kept(author, db):
    head = audit(author.runtime.ledger).head
    assert UNQUOTED in str(contents(db))
    assert "Dropped the text of 1 source " in writegate("prune", "--db", db, "--older-than", "30d").output
    assert UNQUOTED not in str(contents(db))
    assert writegate("audit", "--db", db, "--head", head).exit_code == 0
    assert "cat handover.txt" in writegate("show", "v_1", "--db", db).output
    assert "0 sources" in writegate("prune", "--db", db, "--older-than", "30d").output
    if not isinstance(db, str):
        assert not [file for file in db.parent.glob("ledger.db*") if UNQUOTED.encode() in file.read_bytes()]


def test_a_pruned_source_supports_nothing_even_in_a_server_that_had_read_it(author, db):
    writegate("prune", "--db", db, "--older-than", "30d")
    assert author.verify(QUOTE).decision != "allow"
    assert author.verify(f"{QUOTE} [REF|d_1]").decision == "block"
    assert author.verify("The lift was serviced.").decision == "allow"


def test_copies_of_old_text_go_with_it(start, db):
    author = start()
    author.wait(-DAY)
    author.register(NOTE, "reference")
    then = author.now.isoformat()
    execute(
        db,
        f"INSERT INTO reviews VALUES ('f', '{then}', '{UNQUOTED}')",
        f"INSERT INTO open_calls (task, name, held, state) VALUES (1, 'edit', 0, '{UNQUOTED}')",
        f"INSERT INTO steps (task, made_at, kind, label, details, text) VALUES (1, '{then}', '', '', '', '{UNQUOTED}')",
    )
    writegate("prune", "--db", db, "--older-than", "12h")
    assert UNQUOTED not in str(contents(db))
    assert len(contents(db)["steps"]) == 1


def test_a_pinned_reference_is_never_pruned(start, db, tmp_path):
    (tmp_path / "handbook.md").write_text(NOTE)
    (tmp_path / "team.toml").write_text('extends = "default"\nreferences = ["handbook.md"]\n')
    start(policy=str(tmp_path / "team.toml"))
    assert "0 sources" in writegate("prune", "--db", db, "--older-than", "0h").output
    assert start(policy=str(tmp_path / "team.toml")).verify(QUOTE).decision == "allow"


@pytest.mark.parametrize(
    ("options", "said"), [(["30d", "--dry-run"], "Would drop the text of 1 source"), (["30"], "such as 12h")]
)
def test_a_dry_run_or_an_age_without_a_unit_changes_nothing(author, db, options, said):
    before = contents(db)
    assert said in writegate("prune", "--db", db, "--older-than", *options).output
    assert contents(db) == before


def fill_empty_tables(db):
    """So that a table which is added later is covered without a change here."""
    with closing(Ledger(db)) as ledger, ledger.writing() as session:
        for table in tables():
            if not session.rows(f"SELECT 1 FROM {table.name}"):
                needed = session.rows('SELECT name, type FROM pragma_table_info(?) WHERE "notnull"', table.name)
                session.insert(table.name, **{name: "20260302" if kind == "TEXT" else 1 for name, kind in needed})


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_copy_to_postgres_and_back_has_every_row_of_every_table(author, start, db, tmp_path):
    for number in range(120):
        author.register(f"line {number}\0", "recorded")
    author.cite(CLAIM, ["d_1"], quote=QUOTE)
    fill_empty_tables(db)
    execute(db, "DELETE FROM sources WHERE id = 122")
    original, shared, back = contents(db), postgres.new_database(), tmp_path / "back.db"
    assert all(original.values())

    done = writegate("copy", "--db", db, "--to", shared)
    assert (done.exit_code, "sources 121" in done.output, postgres.PASSWORD in done.output) == (0, True, False)
    assert writegate("copy", "--db", shared, "--to", back).exit_code == 0
    for copy in (shared, back):
        assert contents(copy) == original
        successor = start(db=copy)
        assert audit(successor.runtime.ledger) == audit(author.runtime.ledger)
        assert successor.register("A new note.", "recorded").key == "d_123"
        assert successor.verify("Thanks!").id == "v_2"


def test_a_copy_never_goes_into_a_ledger_that_is_in_use(author, start, db, tmp_path):
    start(db=tmp_path / "other.db").register("Another note.", "recorded")
    before = contents(db)
    for source, said in ((tmp_path / "other.db", "is not empty"), (db, "being copied"), (tmp_path / "x", "no ledger")):
        done = writegate("copy", "--db", source, "--to", db)
        assert (done.exit_code, said in done.output) == (2, True)
    assert contents(db) == before


def test_a_copy_that_fails_half_way_leaves_nothing(author, db, tmp_path):
    execute(db, "DROP TABLE reviews")
    assert writegate("copy", "--db", db, "--to", tmp_path / "new.db").exit_code == 2
    assert not any(contents(tmp_path / "new.db").values())
