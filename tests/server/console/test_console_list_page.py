"""The list, the approvals and the graph in the console's page."""

import pytest
from playwright.sync_api import expect

from console_browser import (  # noqa: F401
    OnItsOwnThread,
    author_fixture,
    button,
    page_fixture,
    region,
    row,
    served_fixture,
    visit_fixture,
)
from console_scene import PODS, WRONG_POD, Author, scripted_reviewer
from writegate_tools.lineage import retract


def lit(page):
    return page.locator("#filters label:has(:checked)")


@pytest.mark.parametrize("way", ["clear", "back"])
def test_a_choice_does_not_stay_lit_over_an_unfiltered_list(page, visit, author, way):
    held = author.hold()
    visit(held)
    row(page, held).click()
    search = page.get_by_role("searchbox", name="Search decisions")
    page.get_by_role("radio", name="Allowed").check()
    search.fill("nothing has this")
    expect(page.get_by_role("navigation")).to_contain_text("No decision matches")
    button(page, "Clear the search and filters").click() if way == "clear" else page.go_back()
    expect(row(page, held)).to_be_visible()
    expect(lit(page)).to_have_text("All")
    search.fill(held)
    expect(page.locator("nav a")).to_have_count(1)
    expect(row(page, held)).to_be_visible()


def test_whole_task_draws_an_older_unlabelled_decisions_own_task(served, page, visit, author):
    served.author.task = ""
    older = author.hold()
    author.wait(86_400)
    newer = author.hold()
    author.wait(-86_400)
    visit(older)
    button(page, "Whole task").click()
    expect(page.get_by_role("dialog").locator(f"[data-id={older}]").first).to_be_visible()
    expect(page.get_by_role("dialog").locator(f"[data-id={newer}]")).to_have_count(0)


def test_approve_is_offered_only_where_a_write_is_held(page, visit, author):
    author.read("kubectl get pods", PODS)
    checked = author.verify(WRONG_POD).id
    observed = author.comment(WRONG_POD, observe=True).verifications[0].id
    held = author.hold()
    visit()
    for decision, offers in ((checked, 0), (observed, 0), (held, 1)):
        row(page, decision).click()
        expect(page.locator("header.verdict")).to_contain_text(decision)
        expect(button(page, "Approve…")).to_have_count(offers)


def test_earlier_tries_of_a_write_that_was_approved_and_sent_are_not_held(served, page, visit, author):
    first, second = author.hold(), author.hold()
    visit(first)
    expect(button(page, "Approve…")).to_be_visible()
    served.console.ask(f"decisions/{second}/approval", "POST")
    expect(page.get_by_role("main")).to_contain_text(f"The same text is approved, as {second}")
    expect(button(page, "Approve…")).to_have_count(0)
    sent = author.comment(WRONG_POD).verifications[0].id
    expect(page.get_by_role("main")).to_contain_text(f"The same text went out later, as {sent}")
    expect(row(page, first).locator(".badge")).to_have_text(["Sent later"])
    expect(button(page, "Approve…")).to_have_count(0)


def test_a_write_that_went_out_with_a_warning_is_never_shown_as_a_pass(served, page, visit, tmp_path):
    (tmp_path / "warn.toml").write_text('guard.on_unverified = "warn"')
    warning = OnItsOwnThread(Author(served.db, scripted_reviewer(tmp_path), "warned", policy=tmp_path / "warn.toml"))
    warning.read("kubectl get pods", PODS)
    sent = warning.comment("The engineer on call is weary.").verifications[0].id
    visit(sent)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Unverified")
    expect(page.locator(".events .unverified")).to_contain_text("went ahead with a warning")
    expect(row(page, sent).locator(".badge")).to_have_text(["Sent with a warning"])
    expect(button(page, "Approve…")).to_have_count(0)
    page.keyboard.press("o")
    expect(page.get_by_role("list", name="Totals")).to_contain_text("1 sent with a warning")


def test_search_finds_origins_tools_notes_and_capitals_of_other_scripts(served, page, visit, author):
    author.read("kubectl --context Zanzibar get pods", PODS)
    held = author.comment(f"Thanks, ÉMILE, ДМИТРИЙ, İpek, Straße!\n\n{WRONG_POD}").verifications[0].id
    served.console.ask(f"decisions/{held}/mark", "PUT", {"note": "a quokka"})
    author.verify("Thanks!", "chat")
    visit(task=served.author.task)
    for words in ("zanzibar", "jira_add", "Quokka", "émile", "дмитрий", "ipek", "STRASSE"):
        page.get_by_role("searchbox", name="Search decisions").fill("")
        expect(page.locator("nav a")).to_have_count(2)
        page.get_by_role("searchbox", name="Search decisions").fill(words)
        expect(page.locator("nav a")).to_have_count(1)
        expect(row(page, held)).to_be_visible()


def test_approvals_marks_and_retractions_from_elsewhere_show_without_a_reload(served, page, visit, author):
    old, opened = author.hold(), author.hold(f"Thanks!\n\n{WRONG_POD}")
    for _ in range(21):
        author.verify("Thanks!", "chat")
    visit(opened, task=served.author.task)
    expect(region(page, "Evidence")).to_contain_text("Contradicted by")
    served.console.ask(f"decisions/{old}/approval", "POST")
    served.console.ask(f"decisions/{old}/mark", "PUT", {})
    expect(row(page, old).locator(".badge")).to_have_text(["Approved", "Marked wrong"])

    ledger = served.author.runtime.ledger
    retract(ledger, ledger.decision(opened).result.claims[-1].sources[0], "the wrong cluster", served.author.now)
    expect(region(page, "Evidence")).to_contain_text("the wrong cluster")
    expect(region(page, "Lineage")).to_contain_text("retracted")

    page.get_by_label("What followed").select_option("held")
    expect(page.locator("nav a")).to_have_count(1)
    served.console.ask(f"decisions/{opened}/approval", "POST")
    expect(page.get_by_role("navigation")).to_contain_text("No decision matches")


def test_the_left_arrow_on_a_claim_with_no_source_stays_there(page, visit, author):
    held = author.hold("Pod checkout-7d9f4 is in CrashLoopBackOff. The outage was caused by a failover.")
    visit(held)
    claim = region(page, "Lineage").locator(f"[data-id='{held}.2']")
    claim.click()
    page.keyboard.press("ArrowLeft")
    expect(claim).to_be_focused()
    page.keyboard.press("Shift+ArrowLeft")
    expect(region(page, "Lineage").locator(".node[data-id^=d_]:focus")).to_have_count(1)
