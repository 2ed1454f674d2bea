"""`writegate audit` finds what was changed behind Writegate's back, and nothing else."""

import json

import pytest

from ledgers import contents, db_fixture, execute, start_fixture, writegate  # noqa: F401
from scripted_reviewers import NO_MODEL, NOTE, QUOTE
from writegate_tools.ledger.writes import approve, use_override

INVENTED = "Boiler seven ran at 940 bar."


@pytest.fixture
def author(start):
    """Its chain is v_1 (allowed), v_2 (refused), the override of v_2, its use, and v_3."""
    author = start(model_dir=NO_MODEL)
    ledger = author.runtime.ledger
    author.register(NOTE, "recorded", "cat handover.txt")
    author.verify(QUOTE)
    refused = author.verify(INVENTED)
    approve(ledger, refused.id, "on-call", author.now)
    assert use_override(ledger, author.runtime.task(""), refused, author.now)
    author.verify("Thanks!")
    return author


def audited(db, *options):
    done = writegate("audit", "--db", db, "--json", *options)
    found = json.loads(done.stdout)
    assert done.exit_code == (0 if found["intact"] else 1)
    return found


def test_an_untouched_ledger_is_intact_and_its_head_holds_as_it_grows(author, db):
    found = audited(db)
    assert (found["intact"], found["entries"]) == (True, 5)
    assert f"head: {found['head']}" in writegate("audit", "--db", db).output
    author.verify("Thanks again!")
    # As a full task does with its oldest sources.
    execute(db, f"UPDATE sources SET task = {author.runtime.task('earlier')}")
    later = audited(db, "--head", found["head"])
    assert (later["intact"], later["entries"]) == (True, 6)


SWAP = [f"UPDATE chain SET position = {new} WHERE position = {old}" for old, new in ((1, 9), (2, 1), (9, 2))]
COLUMNS = "task, made_at, surface, decision, score, text, digest, reviewer, policy, findings, result"
CHANGES = {
    "verdict": (["UPDATE decisions SET decision = 'allow' WHERE id = 2"], "the decision v_2 was edited"),
    "draft": (["UPDATE decisions SET text = 'Hello.' WHERE id = 1"], "the decision v_1 was edited"),
    "policy": (["UPDATE decisions SET policy = '{}' WHERE id = 1"], "the decision v_1 was edited"),
    "reviewer": (["UPDATE decisions SET reviewer = 'local' WHERE id = 3"], "the decision v_3 was edited"),
    "caller": (["UPDATE tasks SET owner = 'another'"], "the decision v_1 was edited"),
    "class": (["UPDATE sources SET provenance = 'live'"], "the decision v_1 was edited"),
    "evidence": (["UPDATE sources SET content = 'Nothing.'"], "the text of d_1 was edited"),
    "evidence dropped": (["UPDATE sources SET content = NULL"], "not by `writegate prune`"),
    "approver": (["UPDATE overrides SET approver = 'nobody'"], "the override of v_2 was edited"),
    "override renewed": (["UPDATE overrides SET used_at = NULL"], "the use of the override of v_2 was removed"),
    "override removed": (["DELETE FROM overrides"], "the override of v_2 was removed"),
    "decision removed": (["DELETE FROM decisions WHERE id = 3"], "the decision v_3 was removed"),
    "with its entries": (
        ["DELETE FROM overrides", "DELETE FROM chain WHERE position IN (3, 4)"],
        "3 to 4 were removed",
    ),
    "first entry": (["DELETE FROM chain WHERE position = 1"], "entry 1 was removed"),
    "reordered": (SWAP, "edited or reordered"),
    "added": ([f"INSERT INTO decisions ({COLUMNS}) SELECT {COLUMNS} FROM decisions WHERE id = 1"], "v_4 has no entry"),
}


@pytest.mark.parametrize(("statements", "problem"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_found_and_named(author, db, statements, problem):
    execute(db, *statements)
    done = writegate("audit", "--db", db)
    assert (done.exit_code, done.output[:6]) == (1, "BROKEN")
    assert problem in done.output


def test_only_a_kept_head_shows_a_cut_tail_or_one_written_anew(author, db):
    head = audited(db)["head"]
    execute(db, "DELETE FROM decisions WHERE id = 3", "DELETE FROM chain WHERE position = 5")
    assert audited(db)["intact"]
    assert "cut off" in audited(db, "--head", head)["problems"][0]
    author.verify("Thanks again!")
    assert "rewritten" in audited(db, "--head", head)["problems"][0]


@pytest.mark.parametrize("head", ["yesterday", "", "5:abc"])
def test_a_head_that_cannot_be_read_is_not_a_pass(author, db, head):
    done = writegate("audit", "--db", db, "--head", head)
    assert (done.exit_code, "is not a head" in done.output) == (2, True)


def test_no_ledger_is_not_an_intact_one(db):
    for _ in range(2):
        done = writegate("audit", "--db", db)
        assert (done.exit_code, "there is no ledger" in done.output) == (2, True)


def test_a_decision_is_stored_with_its_policy_and_reviewer(author, db):
    [stored, *_] = contents(db)["decisions"]
    assert {author.runtime.reviewer_for("ticket").name, author.runtime.policy.model_dump_json()} <= set(stored)
