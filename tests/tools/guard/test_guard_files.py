"""Edits: what is checked, and what they make stale."""

import anyio
import pytest

from guarded_agent import FALSE, TRUE, checked, guarded_fixture, guarded_with_fixture, verdicts  # noqa: F401

RUNBOOK = "# Failover\n\nThe primary is db-1. Wait 30 s before you promote.\n\n- [ ] Backups were restored\n"
PASSING = "All tests pass."


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "runbooks" / "db.md"
    path.parent.mkdir()
    path.write_bytes(b"\xef\xbb\xbf" + RUNBOOK.replace("\n", "\r\n").encode())
    return str(path)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("30", "300", "Wait 300 s before you promote."),
        (" before you promote", "", "Wait 30 s."),
        ("[ ]", "[x]", "- [x] Backups were restored"),
        ("db-1. Wait", "db-1.\nWait", None),
        ("The primary is db-1. ", "", None),
    ],
)
def test_an_edit_answers_for_the_whole_sentences_that_it_changes(guarded, book, old, new, text):
    clearance = guarded.check("Edit", file_path=book, old_string=old, new_string=new)
    assert (checked(clearance), clearance.passes) == (({"runbook": text}, False) if text else ({}, True))


def test_edits_in_one_call_are_applied_in_turn(guarded, book):
    edits = [{"oldText": "30", "newText": "N"}, {"oldText": "Wait N", "newText": "Wait 45"}]
    clearance = guarded.check("files/edit_file", path=book, edits=edits)
    assert checked(clearance) == {"runbook": "Wait 45 s before you promote."}


def test_a_whole_file_is_compared_with_the_disk_or_else_with_the_tasks_reading(guarded, book):
    guarded.see()
    content = f"{RUNBOOK}\n{TRUE}\n"
    assert checked(guarded.check("Write", file_path=book, content=content)) == {"runbook": TRUE}
    assert "db-1" in checked(guarded.check("files/write_file", path="runbooks/db.md", content=content))["runbook"]
    guarded.read("files/read_text_file", RUNBOOK, path="runbooks/db.md")
    assert checked(guarded.check("files/write_file", path="runbooks/db.md", content=content)) == {"runbook": TRUE}


def test_a_patch_and_a_commit_answer_for_their_added_prose(guarded):
    patch = f"*** Begin Patch\n*** Update File: SKILL.md\n@@\n Old words stay.\n \n+{FALSE}\n*** End Patch"
    assert checked(guarded.check("apply_patch", input=patch)) == {"runbook": FALSE}
    diff = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+{FALSE}\n" for name in ("README.md", "app.py"))
    assert [(p.path, p.surface, p.text) for p in guarded.guard.prose_in_commit(diff)] == [
        ("README.md", "ticket", FALSE)
    ]


@pytest.mark.parametrize(
    ("path", "is_checked"),
    [
        ("/srv/docs/db-runbook.md", True),
        ("C:\\ops\\Runbooks\\db.md", True),
        ("/srv/vendor/../runbooks/db.md", True),
        ("/srv/licenses-service/runbooks/db.md", True),
        ("/srv/runbook-tool/README.md", False),
        ("/srv/runbooks/restore.py", False),
        ("/srv/tests/fixtures/SKILL.md", False),
    ],
)
def test_only_runbooks_and_skills_are_checked_when_edited(guarded, path, is_checked):
    assert guarded.check("Write", file_path=path, content=FALSE).passes is not is_checked


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("files/move_file", {"source": "/srv/notes.txt", "destination": "/srv/SKILL.md"}, "does not show the text"),
        ("files/edit_file", {"path": "SKILL.md", "edits": [{"oldText": "not ", "newText": ""}]}, "absolute path"),
        ("Write", {"name": "SKILL.md", "content": FALSE}, "to name its file"),
        ("apply_patch", {"input": FALSE}, "which file"),
        ("files/write_file", {"path": "SKILL.md", "content": FALSE, "oldText": FALSE}, FALSE),
        ("Edit", {"file_path": "SKILL.md", "old_string": "Wait.", "new_string": "", "code": FALSE}, FALSE),
        (
            "files/edit_file",
            {"path": "SKILL.md", "edits": [{"path": "a.py", "oldText": "Go.", "newText": FALSE}]},
            FALSE,
        ),
    ],
)
def test_an_edit_cannot_hide_its_text(guarded, tool, arguments, advice):
    clearance = guarded.check(tool, **arguments)
    assert not clearance.passes and advice in clearance.message


def test_a_checked_document_may_be_renamed_or_deleted(guarded, book):
    assert guarded.check("files/move_file", source=book, destination=book.replace("db.md", "pg.md")).passes
    assert guarded.check("Delete", path=book).passes


def test_the_ledger_and_the_policy_cannot_be_edited(guarded_with, tmp_path):
    agent = guarded_with('extends = "strict"')
    (tmp_path / "link.toml").symlink_to(tmp_path / "team.toml")
    for name in ("ledger.db", "ledger.db-wal", "team.toml", "link.toml"):
        assert "only a person may change" in agent.check("Write", file_path=str(tmp_path / name), content="").message
    assert agent.check("Write", file_path=str(tmp_path / "other.toml"), content="").passes


@pytest.mark.parametrize("edit", ["sed -i s/1/2/ app.py", "cp new.py app.py", "git checkout main"])
def test_a_shell_tools_edit_outdates_a_run_without_any_hook(guarded, edit):
    guarded.run("pytest -q", "41 passed in 2.10s")
    guarded.run(edit, "done")
    assert "changed after" in guarded.comment("All tests passed.").message


def test_a_test_run_stays_fresh_until_code_is_edited(guarded):
    guarded.run("cd app && uv run pytest -q 2>&1 | grep -v warning", "41 passed in 2.10s")
    guarded.wait(3600)
    guarded.write("Write", "ok", file_path="/srv/README.md", content="Hello!")
    guarded.run("git diff > /srv/change.diff", "")
    assert verdicts(guarded.comment(f"{PASSING} [REF|d_1]")) == ["supported"]
    guarded.write("Edit", "ok", file_path="/srv/app.py", old_string="a = 1", new_string="a = 2")
    assert "`app.py` changed after" in guarded.comment(f"{PASSING} [REF|d_1]").message
    key = guarded.run("cd app && uv run pytest -q", "41 passed in 2.10s").key
    assert verdicts(guarded.comment(f"{PASSING} [REF|{key}]")) == ["supported"]


@pytest.mark.parametrize(
    ("tool", "arguments", "verdict"),
    [
        ("Read", {"file_path": "/srv/app/config.yaml"}, "supported"),
        ("Read", {"file_path": "/srv/app/app.log"}, "weak"),
        ("Bash", {"command": "cat /run/app/status.json"}, "weak"),
        ("Bash", {"command": "pytest -q && kubectl get pods"}, "weak"),
        ("files/read_text_file", {"path": "/srv/app/config.yaml"}, "weak"),
    ],
)
def test_the_clock_ages_whatever_can_change_without_a_seen_edit(guarded, tool, arguments, verdict):
    guarded.record(tool, "The cache is disabled.", **arguments)
    guarded.wait(301)
    assert verdicts(guarded.comment("The cache is disabled.")) == [verdict]


def test_a_file_goes_stale_when_that_file_is_edited(guarded):
    guarded.run("cat app/config.yaml", "The cache is disabled.")
    anyio.run(guarded.guard.note_edit, guarded.task, "/srv/other/config.yaml")
    guarded.record("Edit", "not found", failed=True, file_path="/srv/app/config.yaml", old_string="a", new_string="b")
    assert verdicts(guarded.comment("The cache is disabled. [REF|d_1]")) == ["supported"]
    anyio.run(guarded.guard.note_edit, guarded.task, "/srv/app/config.yaml")
    assert verdicts(guarded.comment("The cache is disabled. [REF|d_1]")) == ["weak"]


def test_an_edit_is_kept_as_its_diff(guarded):
    source = guarded.write("Edit", "updated", file_path="/srv/app.py", old_string="TRIES = 3", new_string="TRIES = 5")
    assert source.content.endswith("-TRIES = 3\n+TRIES = 5") and source.origin == "Edit /srv/app.py"
