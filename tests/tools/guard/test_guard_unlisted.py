"""Tools that the policy does not list: harmless calls go through, and prose that is posted is still checked."""

import pytest

from guarded_agent import FALSE, checked, guarded_fixture, guarded_with_fixture  # noqa: F401

CODE = 'def foo():\n    """Return the cached value."""\n    return 1'


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("context7/resolve-library-id", {"libraryName": "React Router", "query": "how to define nested routes"}),
        ("exa/web_search_exa", {"query": "Why is the build slow?", "objective": "Find out what is known about it."}),
        ("wiki/searchPages", {"text": "The order has been placed"}),
        ("deepwiki/ask_question", {"repoName": "a/b", "question": "How are the routes registered?"}),
        ("catalog/resolve_package", {"query": "the router that is most used"}),
        ("playwright/browser_type", {"element": "Search box", "ref": "e3", "text": "This is a test message."}),
        ("playwright/browser_evaluate", {"function": "() => document.title"}),
        ("playwright/browser_wait_for", {"text": "Order has been placed"}),
        ("playwright/browser_fill_form", {"fields": [{"name": "Your message", "value": "The parcel was late."}]}),
        ("ui/enter_text", {"selector": "#note", "text": "The parcel was late."}),
        ("serena/replace_symbol_body", {"name_path": "foo", "relative_path": "a.py", "body": CODE}),
        ("ide/replace_text_in_file", {"pathInProject": "a.ts", "oldText": "// It is slow.", "newText": "// It is ok."}),
    ],
)
def test_a_search_typing_or_a_code_edit_is_no_ticket_comment(guarded, tool, arguments):
    clearance = guarded.check(tool, **arguments)
    assert (clearance.passes, checked(clearance)) == (True, {})


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("send_message", {"text": FALSE}),
        ("wiki/new_page", {"content": FALSE}),
        ("helpdesk/resolve_case", {"resolution": FALSE}),
        ("helpdesk/find_or_create_case", {"description": FALSE}),
        ("helpdesk/get_approval", {"message": FALSE}),
        ("team/todo_list", {"text": FALSE}),
        ("team/mailing_list_post", {"line": FALSE}),
        ("forum/post_question", {"question": FALSE}),
        ("gerrit/create_review_comment", {"path": "a.py", "body": FALSE}),
        ("gitea/update_file", {"path": "a.py", "message": FALSE}),
        ("serena/replace_content", {"relative_path": "runbooks/db.md", "repl": FALSE}),
        ("browser/post_comment", {"selector": "#box", "text": FALSE}),
    ],
)
def test_an_unknown_tool_that_posts_prose_is_still_checked(guarded, tool, arguments):
    clearance = guarded.check(tool, **arguments)
    assert (clearance.passes, checked(clearance)) == (False, {"ticket": FALSE})


def test_an_empty_result_of_an_unlisted_read_is_not_called_a_success(guarded):
    assert guarded.record("grafana/query_cloudwatch", "[]", metric="errors").content == "[]"
