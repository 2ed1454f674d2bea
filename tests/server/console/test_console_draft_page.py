"""Long drafts and long sources in the console's page."""

import json

import pytest
from playwright.sync_api import expect

from console_browser import (  # noqa: F401
    author_fixture,
    button,
    page_fixture,
    region,
    served_fixture,
    visit_fixture,
)
from console_scene import NO_RESTARTS, PODS

FINE = "".join(
    f"Pod checkout-7d9f4 is in CrashLoopBackOff, as look {letter} shows.\n\n" for letter in "abcdefghijklmnop"
)
LONG = f"""\
# Findings

{FINE}| Findings | State |
|---|---|
| `orders-db-0` | keeps restarting |

```text
checkout-7d9f4   0/1     CrashLoopBackOff
```

{FINE}The outage was caused by a failover.
"""


def test_a_long_draft_opens_on_a_refused_claim_and_steps_through_them(page, visit, author):
    visit(author.hold(LONG))
    draft, listed = region(page, "Draft"), region(page, "Refused claims").get_by_role("listitem")
    first, second = (draft.locator(f".{verdict}[role=button]") for verdict in ("contradicted", "unsupported"))
    expect(listed).to_contain_text(["keeps restarting", "failover"])
    expect(first).to_be_in_viewport()
    expect(second).not_to_be_in_viewport()
    button(page, "Next refused claim").click()
    expect(second).to_be_in_viewport()
    expect(region(page, "Evidence")).to_contain_text("No source tells of a failover")
    page.keyboard.press("]")
    expect(first).to_be_in_viewport()
    listed.last.click()
    expect(second).to_be_in_viewport()


def test_tables_and_code_are_shown_as_such_and_fit_a_narrow_window(page, visit, author):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(author.hold(LONG))
    draft = region(page, "Draft")
    expect(draft.locator("th")).to_contain_text(["Findings", "State"])
    expect(draft.locator("td")).to_contain_text(["orders-db-0", "keeps restarting"])
    expect(draft.locator("td code")).to_have_text("orders-db-0")
    expect(draft.locator("pre")).to_contain_text("checkout-7d9f4   0/1")
    expect(draft).not_to_contain_text("---")
    expect(region(page, "Refused claims")).to_be_in_viewport()
    assert page.locator("html, #decision").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]


@pytest.mark.parametrize("indent", [None, 2])
def test_only_the_quoted_words_of_an_object_are_marked_and_they_are_in_view(page, visit, author, indent):
    pod = {"name": "orders-db-0", **{f"label-{n}": "x" * 20 for n in range(200)}, "evicted": False}
    author.read("GET /pods", json.dumps([pod], indent=indent))
    visit(author.verify("The database pod was evicted.").id)
    expect(page.locator("mark")).to_have_text('"evicted": false')
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)


def test_a_mark_at_the_far_end_of_a_wide_row_is_scrolled_to(page, visit, author):
    author.read("kubectl get pods", f"orders-db-0{' ' * 150}{NO_RESTARTS}\n")
    visit(author.verify("Pod orders-db-0 keeps restarting.").id)
    expect(page.locator("mark")).to_be_in_viewport(ratio=0.99)


def test_words_quoted_from_a_command_are_marked_in_it(page, visit, author):
    author.read("kubectl get pods -o wide", PODS)
    visit(author.verify("I asked for the wide listing.").id)
    expect(page.locator("mark")).to_have_text("-o wide")
    expect(page.locator(".origin mark")).to_be_visible()


def test_all_of_a_long_source_can_be_reached(page, visit, author):
    author.read("kubectl logs", PODS + "".join(f"line {n}\n" for n in range(4, 3_001)))
    visit(author.verify("Pod orders-db-0 keeps restarting.").id)
    button(page, "Show 2,994 more lines").click()
    button(page, "Show 993 more lines").click()
    expect(page.locator(".row[data-line='3000']")).to_have_text("line 3000")
    expect(page.locator(".row")).to_have_count(3_000)
    expect(page.locator(".gap")).to_have_count(0)
