"""With the default settings, stock subjects go through, and a host's half answer passes nothing."""

import pytest

from hook_sessions import STREAMS, Session
from writegate.hooks.responder import Responder
from writegate_tools.guard import Guard
from writegate_tools.runtime import Runtime, Settings


@pytest.fixture(scope="module")
def responder(tmp_path_factory):
    return Responder(Guard(Runtime(Settings(db=tmp_path_factory.mktemp("gate") / "ledger.db", deadline=300))))


@pytest.fixture
def claude(responder, tmp_path):
    return Session(responder, "claude-code", tmp_path)


@pytest.mark.parametrize(
    "subject", ["Initial commit", "Address review comments", "Release $(cat VERSION)", "Snapshot $(date +%F)"]
)
def test_a_stock_subject_goes_through_and_carries_no_claim_with_it(claude, subject):
    assert claude.before("Bash", command=f'git commit -m "{subject}"').decision == ""
    assert claude.before("Bash", command=f'git commit -m "{subject}, all 214 tests pass"').decision == "deny"


def test_a_false_test_does_not_show_that_the_file_exists(claude):
    claude.after("Bash", STREAMS | {"returnCodeInterpretation": "Condition is false"}, command="test -f /etc/cert.pem")
    assert not claude.may_post("The file /etc/cert.pem exists.")


def test_a_search_that_was_cut_shows_no_count(claude):
    found = {"mode": "content", "filenames": [], "content": "a.py:1:legacy_auth()\nb.py:2:legacy_auth()"}
    claude.after("Grep", found | {"numLines": 2, "appliedLimit": 2, "totalLines": 90}, pattern="legacy_auth")
    assert not claude.may_post("There are 2 matches for `legacy_auth`.")
