"""The overview, and marks on single claims, in the console's page."""

from playwright.sync_api import expect

from console_browser import (  # noqa: F401
    OnItsOwnThread,
    author_fixture,
    button,
    page_fixture,
    region,
    served_fixture,
    visit_fixture,
)
from console_scene import PODS, WRONG_POD, Author, running_console, scripted_reviewer


def test_a_catch_leads_to_its_claim_and_the_marks_given_there_are_counted(page, visit, author):
    held = author.hold(f"{WRONG_POD} The outage was caused by a failover.")
    author.wait(-2 * 86_400)
    author.comment("Thanks!")
    author.uncheckable()
    visit()
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("list", name="Totals").locator("b")).to_have_text(["3", "1", "1", "2"])
    expect(region(page, "By day").get_by_title("0 blocked, 1 unverified, 1 allowed")).to_have_count(1)
    expect(region(page, "Why writes did not pass").get_by_role("listitem")).to_contain_text(["contradicts", "at all"])
    expect(region(page, "Could not be checked")).to_contain_text("jira_add_comment")

    expect(button(page, "Show more catches")).to_be_hidden()
    region(page, "Catches").get_by_role("link", name=held).click()
    expect(region(page, "Evidence")).to_contain_text("Claim 2 of 3")
    button(page, "Confirm catch").click()
    button(page, "Next refused claim").click()
    button(page, "Mark claim wrong").click()
    page.get_by_label("Note").fill("I saw it")
    button(page, "Mark as wrong").click()
    expect(region(page, "Refused claims").locator(".opinion")).to_have_text(["Confirmed", "Marked wrong"])
    page.keyboard.press("o")
    expect(region(page, "Your marks").locator("dd")).to_have_text(["1", "1", "0"])
    page.keyboard.press("o")
    button(page, "Undo").click()
    expect(button(page, "Confirm catch")).to_be_visible()
    page.keyboard.press("o")
    expect(region(page, "Your marks").locator("dd")).to_have_text(["1", "0", "0"])

    page.get_by_role("radio", name="24 hours").check()
    expect(page.get_by_role("list", name="Totals").locator("b")).to_have_text(["1", "1", "0", "1"])
    author.wait(2 * 86_400)
    author.comment("Thanks!")
    expect(page.get_by_role("list", name="Totals").locator("b").first).to_have_text("2")


def test_a_ledger_of_old_work_opens_on_all_time_and_fits_a_narrow_window(page, tmp_path):
    author = OnItsOwnThread(Author(tmp_path / "old.db", scripted_reviewer(tmp_path), "old"))
    for _ in range(2):
        author.wait(-200 * 86_400)
        author.read("kubectl get pods", PODS)
        author.comment(WRONG_POD, observe=True)
    page.set_viewport_size({"width": 360, "height": 700})
    with running_console(tmp_path / "old.db") as console:
        page.goto(f"{console.address}&view=overview")
        expect(page.get_by_role("radio", name="All time")).to_be_checked()
        expect(page.get_by_role("list", name="Totals")).to_contain_text("Would have been stopped2")
        overflow = page.locator("html, #overview").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")
        assert overflow == [0, 0]
        page.get_by_role("radio", name="7 days").check()
        expect(page.get_by_role("main")).to_contain_text("No writes in this period")
