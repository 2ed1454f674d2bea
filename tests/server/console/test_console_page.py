"""Reading, approving and marking in the console's page."""

import json
import re

from playwright.sync_api import expect

from console_browser import author_fixture, button, page_fixture, row, served_fixture, visit_fixture  # noqa: F401
from console_scene import NO_RESTARTS, PODS, WRONG_POD, running_console
from writegate_tools.ledger import Ledger


def test_open_a_blocked_draft_see_its_evidence_approve_it_and_follow_the_graph(page, visit, author):
    held = author.hold()
    author.verify("Thanks!", "chat")
    visit()
    expect(row(page, held)).to_contain_text("Held")
    assert "token" not in page.url
    row(page, held).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Blocked 1 of 2 claims refused")

    evidence = page.get_by_role("region", name="Evidence")
    button(page, "Claim 1, supported, live").click()
    expect(evidence.locator("mark")).to_have_text(PODS.splitlines()[1])
    button(page, "Claim 2, contradicted").click()
    expect(evidence.locator("mark")).to_have_text(NO_RESTARTS)
    for words in ("Contradicted by", "kubectl get pods", "42 s old", "Captured by Writegate"):
        expect(evidence).to_contain_text(words)
    expect(page.get_by_role("region", name="Score").locator("td:last-child")).to_have_text(["70", "+6", "−70", "6"])

    button(page, "Approve…").click()
    expect(page.get_by_role("dialog")).to_contain_text(WRONG_POD)
    button(page, "Approve once").click()
    expect(row(page, held)).to_contain_text("Approved")
    assert author.comment(WRONG_POD).passes
    expect(page.get_by_role("main")).to_contain_text("The approval has been used")

    page.get_by_role("region", name="Lineage").locator(f"[data-id='{held}.1']").click()
    expect(evidence).to_contain_text("Claim 1 of 2")
    button(page, "Whole task").click()
    page.get_by_role("dialog").get_by_role("button", name=re.compile(r"^decision.*allow")).click()
    button(page, re.compile(r"^Open v_")).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Allowed")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Blocked")


def test_a_claim_that_passed_through_three_agents_shows_its_path_and_its_original_quote(page, visit, author):
    key = author.register("The night shift replaced the cracked valve.", "recorded", "shift log").key
    for agent in ("reader", "summariser", "triager"):
        key = author.register(f"Work was done [REF|{key}].", "agent", agent).key
    visit(author.verify(f"The cracked valve was replaced [REF|{key}].").id)
    expect(page.locator("mark")).to_have_text("The night shift replaced the cracked valve.")
    path = page.get_by_role("list", name="The path from the source").get_by_role("listitem")
    expect(path).to_contain_text(["shift log", "reader", "summariser", "triager", "this claim"])
    expect(page.get_by_role("region", name="Evidence")).to_contain_text("Declared by the agent")


def test_markup_stays_text_and_marks_fall_on_the_right_words_after_astral_characters(page, visit, author):
    markup = '<img src=x onerror="alert(1)"></script>'
    author.read(f"kubectl get pods # {markup}", PODS.replace("checkout-7d9f4", "🔥🔥🔥🔥🔥🔥🔥🔥🔥🔥𝒳𝒳𝒳𝒳"))
    draft = f"Thanks 🎉🎉🎉!\n\nPod orders-db-0 keeps restarting.\n\nWhat is `{markup}`\u202e?"
    decision = author.comment(draft).verifications[0].id
    visit(decision)
    expect(page.locator(".contradicted > .words")).to_have_text("Pod orders-db-0 keeps restarting.")
    page.locator(".claim.contradicted").click()
    expect(page.locator("mark")).to_have_text(NO_RESTARTS)
    expect(page.get_by_role("region", name="Draft")).to_contain_text(f"{markup}`⟨U+202E⟩?")
    button(page, "Approve…").click()
    for place in (page.get_by_role("dialog"), page.get_by_role("region", name="Evidence"), row(page, decision)):
        expect(place).to_contain_text(markup)
    assert page.locator("img[src=x]").count() == 0


def test_new_decisions_appear_and_the_search_narrows_them(page, visit, author):
    first = author.verify("Thanks, Aardvark!", "chat").id
    visit()
    expect(row(page, first)).to_be_visible()
    second = author.verify("Thanks, Zebra!", "chat").id
    expect(page.locator("nav a").first).to_have_attribute("data-id", second)
    page.get_by_role("searchbox", name="Search decisions").fill("aardvark")
    expect(page.locator("nav a")).to_have_count(1)
    page.reload()
    expect(page.locator("nav a")).to_contain_text(["Aardvark"])
    page.get_by_role("radio", name="Blocked").check()
    button(page, "Clear the search and filters").click()
    expect(row(page, second)).to_be_visible()


def test_the_keyboard_alone_reads_marks_and_approves(page, visit, author):
    held = author.hold()
    author.verify("Thanks!", "chat")
    visit()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Allowed")
    page.keyboard.press("j")
    expect(page.get_by_role("region", name="Evidence")).to_contain_text("Claim 2 of 2")
    page.keyboard.press("p")
    expect(button(page, "Claim 1, supported")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(button(page, "Claim 2, contradicted")).to_have_attribute("aria-pressed", "true")

    page.keyboard.press("m")
    page.keyboard.type("a jolly note")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("main")).to_contain_text("a jolly note")

    # Enter must not approve by itself, in case it was meant for something else.
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(row(page, held)).to_contain_text("Held")
    for key in ("a", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(row(page, held)).to_contain_text("Approved")


def test_a_wrong_pass_is_marked_exported_and_unmarked(page, visit, author):
    author.register("The night shift replaced the cracked valve.", "recorded")
    passed = author.verify("The night shift painted the valve.").id
    visit(passed)
    button(page, "Mark wrong").click()
    page.get_by_label("Note").fill("it was replaced")
    page.get_by_label("The words").fill("polished")
    button(page, "Mark as wrong").click()
    expect(page.get_by_role("alert")).to_contain_text("is not in the draft")
    page.get_by_label("The words").fill("painted")
    button(page, "Mark as wrong").click()
    expect(row(page, passed)).to_contain_text("Marked wrong")
    with page.expect_download() as download:
        button(page, "Export marks").click()
    case = json.loads(download.value.path().read_text().splitlines()[-1])
    assert (case["id"], case["expect"], case["bad"], case["note"]) == (passed, "block", "painted", "it was replaced")
    button(page, "Remove the mark").click()
    expect(row(page, passed)).not_to_contain_text("Marked wrong")


def test_a_narrow_dark_window_shows_one_pane_at_a_time(page, visit, author):
    held = author.hold()
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    visit()
    row(page, held).click()
    expect(page.locator("mark")).to_be_attached()
    expect(page.get_by_role("navigation")).to_be_hidden()
    assert page.locator("html, #decision").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]
    expect(page.locator("html")).to_have_css("background-color", "rgb(13, 17, 23)")
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(246, 248, 250)")
    button(page, "Decisions").click()
    expect(row(page, held)).to_be_visible()


def test_no_token_no_decisions_and_no_server_are_each_explained(page, tmp_path):
    Ledger(tmp_path / "empty.db").close()
    with running_console(tmp_path / "empty.db") as console:
        page.goto(f"http://{console.host}/")
        expect(page.get_by_role("main")).to_contain_text("This page needs its token")
        page.goto(f"{console.address}&id=v_7")
        expect(page.get_by_role("navigation")).to_contain_text("No decisions yet")
        expect(page.get_by_role("navigation")).to_contain_text(f"--surface ticket --db {tmp_path / 'empty.db'}")
        expect(page.get_by_role("main")).to_contain_text("No decision v_7 in this ledger")
    expect(page.get_by_role("banner")).to_contain_text("Not connected")
