"""Which calls are writes, and which of their strings are checked."""

import json

import anyio
import pytest
from pydantic import BaseModel

from guarded_agent import FALSE, TRUE, call_of, checked, guarded_fixture, guarded_with_fixture  # noqa: F401
from writegate_policies import PolicyError, parse_policy
from writegate_tools.guard import ToolCall

TEXT = "<text>"
REPO = {"owner": "acme", "repo": "shop"}


def runs(*parts):
    return [{"type": "text", "text": {"content": part}} for part in parts]


def paragraph(*parts):
    return {"object": "block", "type": "paragraph", "paragraph": {"rich_text": runs(*parts)}}


ADF = {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": [{"type": "text", "text": TEXT}]}]}
BLOCKS = [{"type": "section", "text": {"type": "mrkdwn", "text": TEXT}}]
WRITES = [
    ("github/issue_write", "ticket", {**REPO, "method": "create", "title": TEXT, "labels": ["good first issue"]}),
    ("github/issue_write", "ticket", {**REPO, "method": "update", "issue_number": 7, "body": TEXT, "state": "closed"}),
    ("github/add_issue_comment", "ticket", {**REPO, "issue_number": 7, "body": TEXT}),
    ("github/create_pull_request", "pull_request", {**REPO, "title": TEXT, "head": "fix/valve", "base": "main"}),
    ("github/update_pull_request", "pull_request", {**REPO, "pullNumber": 8, "body": TEXT}),
    (
        "github/pull_request_review_write",
        "pull_request",
        {**REPO, "method": "create", "event": "COMMENT", "body": TEXT},
    ),
    ("github/add_comment_to_pending_review", "pull_request", {**REPO, "path": "a.py", "line": 3, "body": TEXT}),
    ("github/merge_pull_request", "commit", {**REPO, "merge_method": "squash", "commit_message": TEXT}),
    ("github/push_files", "commit", {**REPO, "message": TEXT, "files": [{"path": "a.py", "content": f"# {FALSE}"}]}),
    ("github/create_or_update_file", "runbook", {**REPO, "path": "runbooks/db.md", "content": TEXT}),
    ("github/create_or_update_file", "ticket", {**REPO, "path": "docs/notes.md", "content": TEXT}),
    ("github/create_gist", "ticket", {"filename": "findings.txt", "content": TEXT}),
    ("mcp/github-mcp-server-push_files", "commit", {"message": TEXT, "files": [{"path": "a.py", "content": FALSE}]}),
    ("atlassian/addOrEditJiraIssueComment", "ticket", {"issueIdOrKey": "OPS-7", "commentBody": TEXT}),
    ("jira/jira_create_issue", "ticket", {"project_key": "OPS", "issue_type": "Service Request", "summary": TEXT}),
    ("jira/jira_update_issue", "ticket", {"issue_key": "OPS-7", "fields": json.dumps({"description": TEXT})}),
    ("jira/jira_update_issue", "ticket", {"issue_key": "OPS-7", "fields": {"customfield_10010": TEXT}}),
    ("jira/jira_batch_create_issues", "ticket", {"issues": json.dumps([{"project_key": "OPS", "summary": TEXT}])}),
    ("jira/jira_add_comment", "ticket", {"issue_key": "OPS-7", "body": json.dumps(ADF)}),
    ("jira/jira_add_worklog", "ticket", {"issue_key": "OPS-7", "time_spent": "1h 30m", "comment": TEXT}),
    ("wiki/confluence_update_page", "ticket", {"page_id": "4242", "content": TEXT, "content_format": "markdown"}),
    ("slack/conversations_add_message", "chat", {"channel_id": "#ops", "payload": TEXT}),
    ("slack/conversations_add_message", "chat", {"channel_id": "C01", "blocks": json.dumps(BLOCKS)}),
    ("slack/slack_send_message", "chat", {"channel_id": "C01", "message": TEXT}),
    ("linear/save_issue", "ticket", {"team": "Core Platform", "state": "In Progress", "description": TEXT}),
    ("linear/save_comment", "ticket", {"issueId": "LIN-123", "body": TEXT}),
    ("pagerduty/add_note_to_incident", "incident_record", {"incident_id": "Q1", "note": TEXT}),
    ("pagerduty/create_incident", "incident_record", {"create_model": {"incident": {"body": {"details": TEXT}}}}),
    ("pagerduty/add_responders", "chat", {"incident_id": "Q1", "request": {"message": TEXT}}),
    ("notion/API-post-page", "ticket", {"parent": {"page_id": "1f"}, "children": [json.dumps(paragraph(TEXT))]}),
    ("notion/API-patch-page", "ticket", {"page_id": "1f", "properties": {"Name": {"title": runs(TEXT)}}}),
    ("notion/API-create-a-comment", "ticket", {"parent": {"page_id": "1f"}, "rich_text": runs(TEXT)}),
    ("notion/API-update-page-markdown", "ticket", {"page_id": "1f", "replace_content": {"new_str": TEXT}}),
    ("grafana/add_activity_to_incident", "incident_record", {"incidentId": "12", "body": TEXT}),
    ("grafana/create_annotation", "ticket", {"dashboardUID": "ab", "tags": ["deploy to prod"], "text": TEXT}),
    ("grafana/update_dashboard", "commit", {"message": TEXT, "dashboard": {"title": "Orders lost in the failover"}}),
    ("grafana/grafana_api_request", "ticket", {"method": "POST", "body": json.dumps({"text": TEXT})}),
    ("git/git_commit", "commit", {"repo_path": "/srv/my shop", "message": TEXT}),
    ("files/write_file", "runbook", {"path": "/srv/skills/deploy/SKILL.md", "content": TEXT}),
    ("mcp__github__add_issue_comment", "ticket", {**REPO, "body": TEXT}),
    ("mcp_team_slack_slack_send_message", "chat", {"message": TEXT}),
    ("crm/log_call", "ticket", {"customer_id": "c 17", "status": "Needs Review", "call": {"notes": [TEXT]}}),
    ("forge/create_issue", "ticket", {"project": "shop", "markdown": TEXT}),
    ("web/fetch", "ticket", {"url": "https://example.com/notes", "method": "POST", "body": TEXT}),
]


def filled(arguments, text):
    return json.loads(json.dumps(arguments).replace(TEXT, text))


@pytest.mark.parametrize(("tool", "surface", "arguments"), WRITES, ids=[write[0] for write in WRITES])
def test_a_write_passes_only_with_grounded_prose_and_is_sent_without_tags(guarded, tool, surface, arguments):
    key = guarded.see().key
    refused = guarded.check(tool, **filled(arguments, FALSE))
    assert (refused.passes, checked(refused)) == (False, {surface: FALSE})
    assert FALSE in refused.message and "nothing was written" in refused.message
    allowed = guarded.check(tool, **filled(arguments, f"{TRUE} [REF|{key}]"))
    assert (allowed.passes, checked(allowed), allowed.arguments) == (True, {surface: TRUE}, filled(arguments, TRUE))


@pytest.mark.parametrize(
    ("tool", "arguments", "provenance"),
    [
        ("github/issue_read", {**REPO, "method": "get", "issue_number": 7}, "live"),
        ("jira/jira_search", {"jql": 'text ~ "the valve is cracked"'}, "live"),
        ("wiki/confluence_get_page", {"page_id": "4242"}, "reference"),
        ("slack/conversations_history", {"channel_id": "C01"}, "live"),
        ("notion/API-post-search", {"query": "why the orders were lost"}, "live"),
        ("grafana/alerting_manage_rules", {"operation": "list"}, "live"),
        ("grafana/grafana_api_request", {"method": None}, "live"),
        ("docs/search_docs", {"query": "retry limit"}, "reference"),
        ("memory/read_graph", {}, "memory"),
        ("files/read_text_file", {"path": "/srv/app/retry.py"}, "reference"),
        ("files/read_text_file", {"path": "/srv/app/app.log"}, "live"),
        ("WebFetch", {"url": "https://docs.example.com/retries", "prompt": "List the limits"}, "recorded"),
        ("WebFetch", {"url": "https://docs.example.com/retries"}, "reference"),
        ("atlassian/getConfluenceContent", {"id": "4242"}, "reference"),
        ("pagerduty/browse_services", {"request": {"action": "list"}}, "live"),
        ("grafana/ask_assistant", {"prompt": "Why is checkout latency high?"}, "memory"),
        ("Bash", {"command": "kubectl get pods"}, "live"),
        ("Bash", {"command": "kubectl drain --help | head"}, "reference"),
    ],
)
def test_a_known_read_needs_no_hint_and_is_captured_with_its_class(guarded, tool, arguments, provenance):
    clearance = guarded.check(tool, **arguments)
    assert (clearance.passes, clearance.verifications, clearance.arguments) == (True, (), arguments)
    source = guarded.record(tool, TRUE, **arguments)
    assert (source.content, source.provenance, source.acquired) == (TRUE, provenance, "captured")


def test_an_unknown_tool_is_a_read_only_by_its_hint(guarded):
    kinds = [guarded.guard.treatment(ToolCall("ask", {}, "crm", hint)).kind for hint in (True, False, None)]
    assert kinds == ["read", "write", "write"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("git/git_add", {"repo_path": "/srv/shop", "files": ["my release notes are here.md"]}),
        ("pagerduty/manage_incidents", {"manage_request": {"incident_ids": ["Q1"], "status": "resolved"}}),
        ("db/execute", {"sql": "select count(*) from orders where state = 'lost' and day > 3"}),
        ("ssh/run", {"host": "db 1", "command": "kubectl rollout restart deploy/checkout -n prod"}),
        ("travel/book", {"origin": "New York", "cabin_class": "basic economy"}),
        ("sandbox/run", {"source": "import os\nlimit = 5\nprint(limit)"}),
        ("notion/API-patch-block-children", {"children": [{"code": {"rich_text": runs("drop the 5 old tables")}}]}),
    ],
)
def test_identifiers_and_code_are_not_prose(guarded, tool, arguments):
    clearance = guarded.check(tool, **arguments)
    assert (clearance.passes, checked(clearance)) == (True, {})


class Note(BaseModel):
    text: str


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("github/add_issue_comment", {"body": json.dumps({"orders_lost": 4817})}),
        ("github/add_issue_comment", {"body": f'{{"text": "{FALSE}", "text": ""}}'}),
        ("github/add_issue_comment", {"body": [FALSE]}),
        ("github/add_issue_comment", {"body": f"<p>{FALSE}</p>"}),
        ("github/add_issue_comment", {"body": "Thanks!", "Body": FALSE}),
        ("github/create_issue", {"title": "```sh", "body": FALSE}),
        ("github/create_issue", {"title": "<!--", "body": f"{FALSE}\n-->"}),
        ("forge/create_issue", {"text": "Checkout is down"}),
        ("grafana/grafana_api_request", {"Method": "POST", "body": json.dumps({"text": FALSE})}),
        ("crm/log_call", {"facts": {FALSE: True}}),
        ("crm/log_call", {"status": FALSE}),
        ("crm/log_call", {"note": Note(text=FALSE)}),
        ("crm/log_call", {"note": object()}),
        ("crm/log_call", {"note": "[" * 5000 + "]" * 5000}),
        ("crm/log_call", {"note": f"{FALSE}\ud800"}),
        ("crm/log_call", {"note": "Thanks! " * 20_000 + FALSE}),
        (
            "notion/API-patch-block-children",
            {"children": [paragraph("The failover ", "lost", " ", "4,817", " orders")]},
        ),
    ],
)
def test_no_shape_of_arguments_gets_a_false_claim_through(guarded, tool, arguments):
    guarded.see()
    assert not guarded.check(tool, **arguments).passes


def test_runs_of_rich_text_are_one_sentence(guarded):
    guarded.see()
    children = [paragraph("The night shift", " ", "replaced", " the cracked valve on boiler seven.")]
    clearance = guarded.check("notion/API-patch-block-children", block_id="1f", children=children)
    assert (clearance.passes, checked(clearance)) == (True, {"ticket": TRUE})


def test_arguments_that_are_not_an_object_are_refused(guarded):
    clearance = anyio.run(guarded.guard.check, call_of("github/issue_write", FALSE), "")
    assert not clearance.passes and "not an object" in clearance.message


def test_text_in_a_named_file_is_refused_with_a_way_to_rephrase(guarded):
    clearance = guarded.check("wiki/confluence_create_page", space_key="OPS", content_file="/srv/page.md")
    assert not clearance.passes and "leave `content_file` out" in clearance.message


def test_an_update_answers_only_for_the_sentences_that_it_changes(guarded):
    guarded.see()
    old = "Lag was under 5 s in March. Do not restart node 3."
    guarded.read("github/issue_read", {"number": 7, "body": old}, **REPO, issue_number=7)

    def update(body, number=7):
        return guarded.check("github/issue_write", **REPO, method="update", issue_number=number, body=body)

    added = update(f"{old} {TRUE}")
    assert (added.passes, checked(added), added.arguments["body"]) == (True, {"ticket": TRUE}, f"{old} {TRUE}")
    assert checked(update(old.replace("Do not restart", "Restart"))) == {"ticket": "Restart node 3."}
    assert checked(update(old.replace("5 s", "-5 s"))) == {"ticket": "Lag was under -5 s in March."}
    assert checked(update(old, number=8)) == {"ticket": old}


def test_a_new_comment_answers_for_what_it_repeats(guarded):
    guarded.read("linear/get_issue", {"description": "Checkout is down."}, id="LIN-1")
    assert checked(guarded.check("linear/save_comment", issueId="LIN-1", body="Checkout is down."))


def test_a_users_entries_come_before_the_shipped_ones(guarded_with):
    entry = 'names = ["add_issue_comment"]\nserver = "status*"\ntreat = "write"\nsurface = "change"\nprose = ["body"]'
    agent = guarded_with(f"[[tools]]\n{entry}")
    surfaces = [list(checked(agent.check(f"{s}/add_issue_comment", body=FALSE))) for s in ("statuspage", "github")]
    assert surfaces == [["change"], ["ticket"]]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[[tools]]\nnames = ["x"]\ntreat = "write"\nsurface = "wiki"', "`tools.0.surface`: unknown surface `wiki`"),
        ('[[tools]]\nnames = ["x"]\ntreat = "read"\nprose = ["body"]', "prose is checked only where"),
        ('[[tools]]\nnames = ["x"]\ntreat = "edit"', "needs `path` or `patch`"),
        ('[files.on_edit]\n"*.md" = "wiki"', "unknown surface `wiki`"),
        ('[guard]\non_unverified = "allow"', "`guard.on_unverified`"),
    ],
)
def test_an_unusable_entry_is_named(text, named):
    with pytest.raises(PolicyError, match=named):
        parse_policy(text, "mine")
