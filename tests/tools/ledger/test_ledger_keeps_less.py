"""The same text is stored once, unused captures expire, and an erased source leaves nothing behind."""

import sqlite3
from contextlib import closing
from pathlib import Path

import anyio
import pytest

from ledgers import contents, db_fixture, execute, start_fixture, writegate  # noqa: F401
from scripted_reviewers import CLAIM, NOTE, QUOTE
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.ledger.outlines import outline
from writegate_tools.lineage.recording import Run

DAY = 86_400
RELEASED = Path(__file__).parents[2] / "released"
# Nothing marks it as a secret, so it is stored in clear.
UNMARKED = "Zq7-fake-4471x"


def read(agent, command, output):
    return anyio.run(Guard(agent.runtime).record, ToolCall("Bash", {"command": command}), agent.task, output)


def texts(agent):
    ledger = agent.runtime.ledger
    return {key: source.content for key, source in ledger.sources(f"d_{n}" for n in range(1, 20)).items()}


def intact(db):
    return writegate("audit", "--db", db).output.startswith("INTACT")


def on_disk(db):
    if isinstance(db, str):
        return str(contents(db)).encode()
    return b"".join(path.read_bytes() for path in db.parent.glob(f"{db.name}*") if path.is_file())


def test_the_same_text_is_stored_once_and_outlives_its_first_source(start, db):
    author = start()
    author.register(NOTE, "recorded", "first", age=10 * DAY)
    author.register(NOTE, "recorded", "second")
    author.register(NOTE, "recorded", "third")
    assert [row for row in contents(db)["sources"] if NOTE in row] == contents(db)["sources"][:1]
    assert outline(author.runtime.ledger, "d_3").content == NOTE
    assert intact(db)
    writegate("prune", "--older-than", "1d", "--db", db)
    assert texts(start()) == {"d_2": NOTE, "d_3": NOTE}
    assert intact(db)
    execute(db, "UPDATE sources SET content = NULL")
    assert "the text of d_2 was removed" in writegate("audit", "--db", db).output


def test_a_capture_expires_unless_a_decision_rested_on_it_or_on_an_earlier_reading(start, db):
    author = start()
    author.task = "shift"
    read(author, "show log", NOTE)
    assert author.verify(f"{CLAIM[:-1]} [REF|d_1].").rests_on == ["d_1"]
    read(author, "show log", "The entry was withdrawn.")
    read(author, "uptime", "up 3 days")
    author.register("Declared by the agent.", "recorded")
    author.wait(29 * DAY)
    read(author, "date", "Monday")
    assert "d_3" in texts(author)
    author.wait(2 * DAY)
    read(author, "date", "Wednesday")
    assert list(texts(author)) == ["d_1", "d_2", "d_4", "d_5", "d_6"]
    assert "up 3 days" not in str(contents(db))
    assert intact(db)


def test_a_policy_can_keep_captures_for_good(start, tmp_path):
    (tmp_path / "policy.toml").write_text("[guard]\nkeep_days = 0\n")
    author = start(policy=tmp_path / "policy.toml")
    read(author, "uptime", "up 3 days")
    author.wait(400 * DAY)
    read(author, "date", "Monday")
    assert list(texts(author)) == ["d_1", "d_2"]


def test_what_the_release_stored_never_expires_and_can_be_erased(start, db, tmp_path):
    released = tmp_path / "released.db" if isinstance(db, str) else db
    with closing(sqlite3.connect(released)) as connection:
        connection.executescript((RELEASED / "ledger-1.sql").read_text(encoding="utf-8"))
        before = {
            f"d_{n}": text for n, text in connection.execute("SELECT id, content FROM sources WHERE NOT is_report")
        }
    if released != db:
        writegate("copy", "--db", released, "--to", db)
    author = start()
    author.wait(4000 * DAY)
    read(author, "date", "Monday")
    assert texts(author).items() >= {key: text for key, text in before.items() if text is not None}.items()
    head = writegate("audit", "--db", db).output.split()[-1]
    assert "v_1" in writegate("erase", "d_1", "--db", db).output
    assert before["d_1"].encode() not in on_disk(db)
    assert writegate("audit", "--db", db, "--head", head).exit_code == 0


@pytest.fixture
def leaked(start, db):
    author = start()
    author.register(f"{NOTE}\nThe door opens with {UNMARKED}.", "recorded", "fetch handover-9f31")
    author.register(f"{NOTE}\nThe door opens with {UNMARKED}.", "recorded", "fetch handover-9f31")
    author.register("The canteen is shut.", "recorded", "notice board")
    author.cite(CLAIM, ["d_1"], quote=QUOTE)
    author.verify(f"{CLAIM} Type {UNMARKED} at the door [REF|d_1].")
    Run(author.runtime.ledger, author.runtime.task(""), "bot", lambda: author.now).output(f"It is `{UNMARKED}`.")
    Guard(author.runtime).refuse("Write", f"`{UNMARKED}` cannot be read as text")
    writegate("retract", "d_1", "--reason", f"it holds {UNMARKED}", "--db", db)
    return author


def test_an_erased_source_is_in_no_byte_of_the_ledger_while_a_server_has_it_open(leaked, db):
    gone = [UNMARKED.encode(), QUOTE.encode(), b"handover-9f31"]
    assert "Would erase" in writegate("erase", "d_1", "--dry-run", "--db", db).output
    assert all(words in on_disk(db) for words in gone)
    assert "gone from d_2" in writegate("erase", "d_1", "--db", db).output
    assert [words for words in gone if words in on_disk(db)] == []
    assert intact(db)
    assert texts(leaked) == {"d_3": "The canteen is shut."}
    assert leaked.verify(f"{CLAIM[:-1]} [REF|d_2].").decision == "block"
    for command in (("show", "v_1"), ("impact", "d_1"), ("graph", "v_1"), ("erase", "d_1"), ("erase", "d_3")):
        assert writegate(*command, "--db", db).exit_code in (0, 1)
    assert intact(db)


@pytest.mark.parametrize("edit_first", [True, False])
def test_an_erasure_does_not_cover_for_an_edit_by_hand(leaked, db, edit_first):
    steps = [lambda: execute(db, "UPDATE decisions SET score = 99"), lambda: writegate("erase", "d_1", "--db", db)]
    for step in steps if edit_first else reversed(steps):
        step()
    assert "the decision v_1 was edited" in writegate("audit", "--db", db).output


def test_erasing_an_empty_result_leaves_the_other_empty_results(start, db):
    author = start()
    author.register("", "live", f"login {UNMARKED}")
    author.register("", "live", "grep ERROR app.log")
    writegate("erase", "d_1", "--db", db)
    assert texts(start()) == {"d_2": ""}
    assert UNMARKED.encode() not in on_disk(db)
    assert intact(db)
