"""Common writes do not slip by, and commands that post nothing are left alone."""

import pytest

from writegate_tools.work.shell import effects_of

CLAIM = "All 214 tests pass."
BODY = '{"body": "CLAIM"}'
SLACK = "https://hooks.example.com/services/T0/B0/x"


def effects(command, folder):
    (folder / "notes.md").write_text(CLAIM)
    (folder / "body.json").write_text(BODY.replace("CLAIM", CLAIM))
    (folder / "app.py").write_text("x = 1")
    return effects_of(command.replace("CLAIM", CLAIM), folder)


@pytest.mark.parametrize(
    ("surface", "command"),
    [
        ("commit", """git submodule foreach 'git commit -am "CLAIM"'"""),
        ("commit", "git submodule foreach --recursive git commit -am 'CLAIM'"),
        ("commit", """git rebase -x 'git commit --amend -m "CLAIM"' main"""),
        ("commit", "git commit --amend --no-edit --trailer 'Tested: CLAIM'"),
        ("pull_request", "git push -o merge_request.create -o merge_request.description='CLAIM'"),
        ("pull_request", "git push --push-option='merge_request.title=CLAIM' origin main"),
        ("commit", "npm version patch -m 'CLAIM'"),
        ("commit", "jj describe -m 'CLAIM'"),
        ("commit", "jj -R . commit --message='CLAIM'"),
        ("commit", "echo 'CLAIM' | jj desc --stdin"),
        ("commit", "gt create -am 'CLAIM'"),
        ("commit", "timeout 60 gt modify --no-interactive -c -m 'CLAIM'"),
        ("commit", "hg commit -l notes.md"),
        ("commit", "glab stack save -m 'CLAIM'"),
        ("commit", "make commit MSG='CLAIM'"),
        ("pull_request", "just create-pr 'CLAIM'"),
        ("ticket", "jira issue comment add OPS-1 'CLAIM' --no-input"),
        ("ticket", "cat notes.md | jira issue comment add OPS-1"),
        ("ticket", "jira issue create -tBug -sFlaky -b'CLAIM'"),
        ("ticket", "jira issue move OPS-1 Done --comment 'CLAIM'"),
        ("ticket", "acli jira workitem comment create --key OPS-1 --body 'CLAIM'"),
        ("pull_request", "az repos pr create --title wip --description 'First line' 'CLAIM' --draft"),
        ("pull_request", "az repos pr update --id 4 --description @notes.md"),
        ("ticket", "az boards work-item update --id 4 --discussion='CLAIM'"),
        ("ticket", "gh gist create notes.md app.py"),
        ("ticket", "gh gist create -d 'CLAIM' app.py"),
        ("ticket", "echo 'CLAIM' | gh gist create"),
        ("pull_request", "echo 'CLAIM' | glab mr note 4"),
        ("chat", f"""curl -X POST -H "Content-type: application/json" --data '{{"text":"CLAIM"}}' {SLACK}"""),
        ("chat", """curl -sS --json '{"content":"CLAIM"}' "$DISCORD_WEBHOOK_URL" """),
        ("chat", f"""curl --data-urlencode 'payload={{"text":"CLAIM"}}' {SLACK}"""),
        ("chat", "curl -d channel=C1 -d 'text=CLAIM' https://chat.example.com/api/chat.postMessage"),
        ("chat", f"""wget -qO- --post-data '{{"text":"CLAIM"}}' {SLACK}"""),
        ("ticket", f"curl -X POST https://jira.example.com/rest/api/2/issue/OPS-1/comment -d '{BODY}'"),
        ("ticket", 'curl -u "$ME:$TOKEN" -d @body.json "$FORGE/repos/$REPO/issues/7/comments"'),
        ("pull_request", "curl -F 'body=CLAIM' https://git.example.com/api/v4/projects/1/merge_requests/2/notes"),
        ("incident_record", """curl -d '{"work_notes":"CLAIM"}' https://example.com/api/now/table/incident/1"""),
    ],
)
def test_a_common_write_does_not_slip_by(tmp_path, surface, command):
    found = effects(command, tmp_path)
    [post] = found.posts
    assert (post.surface, found.refusals) == (surface, [])
    assert CLAIM in "\n".join(post.texts) and "x = 1" not in post.texts


@pytest.mark.parametrize(
    "command",
    [
        "git push -o ci.skip origin main",
        "git submodule foreach git pull",
        "jj log -r @ && jj new main && gt log && gt modify -a",
        "npm version patch && npm test -- -m 'CLAIM'",
        "make migration MSG='CLAIM' && make release",
        "jira issue list -s'To Do' && jira issue move OPS-1 'In Progress'",
        "az repos pr list --status active && az vm create --description 'CLAIM'",
        "glab mr note resolve 4 abc123",
        "gh gist create app.py; journalctl | gh gist create",
        "curl -s https://jira.example.com/rest/api/2/issue/OPS-1/comment",
        """curl -d '{"jql":"text ~ outage"}' https://jira.example.com/rest/api/2/search""",
        """curl -d '{"transition":{"id":"5"}}' https://jira.example.com/rest/api/2/issue/OPS-1/transitions""",
        f"curl -d '{BODY}' http://localhost:3000/repos/a/b/issues",
        f"curl -d '{BODY}' https://api.example.com/v1/translate; curl -d '{BODY}' \"$API_URL\"",
        "apt-get install -y curl make jq",
    ],
)
def test_a_command_that_posts_no_prose_is_left_alone(tmp_path, command):
    found = effects(command, tmp_path)
    assert (found.posts, found.refusals) == ([], [])


@pytest.mark.parametrize(
    "command",
    [
        f'curl -d "$(./report)" {SLACK}',
        f'curl -d "{{\\"text\\": \\"$(./report)\\"}}" {SLACK}',
        'jj describe -m "$(./report)"',
        "./report | jira issue comment add OPS-1",
        'git commit -m "Release $(cat missing.md)"',
        'git commit -m "$(git log -1 --format=%B)"',
    ],
)
def test_text_that_only_a_run_would_show_is_refused(tmp_path, command):
    assert "only running the command" in effects(command, tmp_path).refusals[0]


@pytest.mark.parametrize(
    ("message", "checked"),
    [
        ("Snapshot $(date +%F)", "Snapshot [date]"),
        ("$(date '+CLAIM %Y-%m-%d')", f"{CLAIM} [date]"),
        ("Release $(cat VERSION)", "Release [version]"),
        ("Release $(jq -r .version package.json)", "Release [version]"),
        ("Build $(git rev-parse --short HEAD). CLAIM", f"Build [revision]. {CLAIM}"),
    ],
)
def test_a_date_or_a_version_in_a_message_does_not_stop_the_check(tmp_path, message, checked):
    found = effects(f'git commit -m "{message}"', tmp_path)
    assert (found.posts[0].texts, found.refusals) == ((checked,), [])


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("p=Path('runbook.md'); p.write_text(p.read_text()+'CLAIM')", ["runbook.md"]),
        ("with open('runbook.md', 'a') as f: f.write('CLAIM')", ["runbook.md"]),
        ("fs.writeFileSync('runbook.md', text)", ["runbook.md"]),
        ("text = open('runbook.md').read()\nPath('out.json').write_text(text)", ["out.json"]),
    ],
)
def test_the_file_that_an_inline_script_writes_is_known(tmp_path, code, written):
    edits = effects(f"python3 - <<'EOF'\n{code}\nEOF", tmp_path).edits
    assert [edit.path.name for edit in edits if edit.path != tmp_path] == written
