"""`writegate token`, and the calls of `writegate serve --http` that are refused before it listens."""

import json
import socket

import pytest

from http_service import issue, run


@pytest.fixture
def db(tmp_path):
    return tmp_path / "ledger.db"


@pytest.fixture
def taken_port():
    """So that a service which should have been refused cannot listen either."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_a_token_is_printed_alone_and_kept_only_as_a_hash(db):
    (token,) = run("token", "issue", "deploy-bot", "--db", db).stdout.splitlines()
    stored = b"".join(file.read_bytes() for file in db.parent.iterdir())
    assert b"deploy-bot" in stored
    assert token[3:].encode() not in stored
    listing = run("token", "list", "--db", db).output
    assert "deploy-bot" in listing and token[3:] not in listing


def test_the_list_shows_role_team_expiry_and_revocation(db):
    issue(db, "bot")
    issue(db, "on-call", "--role", "approver", "--team", "payments", "--days", "30")
    assert run("token", "revoke", "t_1", "--db", db).exit_code == 0
    listed = json.loads(run("token", "list", "--db", db, "--json").stdout)
    assert [(t["id"], t["name"], t["role"], t["team"], t["state"], bool(t["expires_at"])) for t in listed] == [
        ("t_1", "bot", "agent", None, "revoked", False),
        ("t_2", "on-call", "approver", "payments", "active", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["issue", "two words"], "cannot be a name"),
        (["issue", "bot", "--team", ""], "cannot be a name"),
        (["issue", "bot", "--role", "admin"], "is not one of"),
        (["revoke", "t_9"], "no token `t_9`"),
        (["revoke", "bot"], "give the token's id"),
    ],
)
def test_a_wrong_call_changes_no_token(db, arguments, message):
    issue(db, "bot")
    done = run("token", *arguments, "--db", db)
    assert done.exit_code == 2 and message in done.output
    assert [t["state"] for t in json.loads(run("token", "list", "--db", db, "--json").stdout)] == ["active"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--http --listen 0.0.0.0:{port}", "has no token"),
        ("--http --listen 127.0.0.1:{port} --allow-host gate.test", "has no token"),
        ("--http --listen 127.0.0.1:{port}", "cannot listen on 127.0.0.1"),
        ("--http --listen {port}", "is not an IP address and a port"),
        ("--http --listen 127.0.0.1:{port} --allow-host https://gate.test", "is not a host's name"),
        ("--http --listen 127.0.0.1:{port} --allow-origin *", "is not an origin"),
        ("--listen 127.0.0.1:{port}", "--listen needs --http"),
    ],
)
def test_the_service_refuses_to_start(db, taken_port, options, message):
    done = run("serve", "--db", db, "--reviewer", "command:false", *options.format(port=taken_port).split())
    assert done.exit_code == 2 and message in done.output
