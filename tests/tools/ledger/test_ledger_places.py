"""Files and URLs that cannot hold a ledger, and who may read one that can."""

import socket
import stat
import sys

import pytest

import postgres
from ledgers import execute, writegate
from scripted_reviewers import NO_MODEL, NOTE
from writegate_tools.errors import LedgerError
from writegate_tools.settings import Settings

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


@pytest.fixture
def start(agent_with):
    return lambda **settings: agent_with(model_dir=NO_MODEL, **settings)


@posix_only
def test_only_the_user_can_read_the_ledger_and_its_journal(start, tmp_path):
    folder = tmp_path / "data"
    author = start(db=folder / "ledger.db")
    author.register(NOTE, "recorded")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert {"data", "ledger.db", "ledger.db-wal"} <= modes.keys()
    assert {name: mode for name, mode in modes.items() if mode & 0o077} == {}


@posix_only
def test_an_empty_file_made_beforehand_becomes_private(start, tmp_path):
    path = tmp_path / "ledger.db"
    path.touch()
    path.chmod(0o644)
    start()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def overwrite(path):
    path.write_bytes(b"my shopping list\n" * 100)


def swap_for_another_database(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


def upgrade(path):
    execute(path, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('writegate', '999_new')")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (cut_short, "damaged"),
        (overwrite, "damaged"),
        (swap_for_another_database, "another program"),
        (upgrade, "newer"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_untouched(start, tmp_path, change, message):
    path, author = tmp_path / "ledger.db", start()
    author.register(NOTE, "recorded")
    author.runtime.ledger.close()
    change(path)
    before = path.read_bytes()
    with pytest.raises(LedgerError, match=message) as error:
        start()
    assert str(path) in str(error.value)
    assert path.read_bytes() == before


def test_a_place_that_cannot_hold_a_ledger_is_named(start, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LedgerError, match="cannot use the ledger"):
        start(db=tmp_path / "file" / "ledger.db")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda url: url.replace("staple", "staple2"), "password authentication failed"),
        (lambda url: url + "_absent", "does not exist"),
        (lambda url: url.replace("staple", "staple%zz"), "cannot be read"),
        (lambda url: url.replace("correct-", "a@correct-"), "percent-encoded"),
        (lambda url: url.replace("postgresql", "mysql"), "a URL of the form"),
    ],
    ids=["wrong password", "no database", "bad escape", "unescaped @", "another scheme"],
)
def test_a_url_that_cannot_be_used_is_explained_without_its_password(change, cause):
    done = writegate("log", "--db", change(postgres.shared_server().url("postgres")))
    assert done.exit_code == 2
    assert cause in done.output
    assert "horse" not in done.output


def test_a_database_that_is_not_there_stops_the_start(start):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"postgresql://gate:horse@127.0.0.1:{not_listening.getsockname()[1]}/ledger"
        with pytest.raises(LedgerError, match="refused") as error:
            start(db=url)
    assert "horse" not in f"{error.value} {Settings(db=url)}"


def test_a_database_that_cannot_hold_every_character_is_refused(start):
    with pytest.raises(LedgerError, match="ENCODING 'UTF8'"):
        start(db=postgres.shared_server().new_database("ENCODING 'LATIN1' TEMPLATE template0"))
