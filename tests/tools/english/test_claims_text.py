"""Where claims stand in a draft: offsets, Markdown, tags, and that nothing is left out."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from writegate_policies import FixedForms
from writegate_tools import limits
from writegate_tools.draft.parts import Footnotes, read_draft
from writegate_tools.draft.tags import TAG
from writegate_tools.english.claims import Form, split_text
from writegate_tools.errors import InvalidInput

LARGEST_DRAFT = 100_000
BLOCK_MARKS = ["\n", "\r\n", "\r", "\n\n", "- ", "1. ", "> ", "## ", "```", "```bash\n", "- [ ] ", "---\n", "[x]: y\n"]
INLINE_MARKS = ["`", "**", "_", '"', "(", ")", "|", "<br>", "<!--", "-->", "\t", "\x00", "\ufeff", "\u2028"]
JOINTS = [", ", ". ", ": ", "; ", "?", " — ", " and ", " because ", ", which ", "，", "。"]
WORDS = ["Thanks", "Sorry that ", "Why did ", "the 3 jobs ", "Restart it", "probably ", "the 09:12 failover "]
FACTS = ["the db is down", "数据库已宕机", "Сервис упал", "👩‍💻"]
STRUCTURES = ["| a | b |\n|-|-|\n", "[REF|d_1]", " [REF|d_2|a_3]", "[a](https://example.com)"]
PIECES = BLOCK_MARKS + INLINE_MARKS + JOINTS + WORDS + FACTS + STRUCTURES


def claims_of(text):
    return split_text(text, "ticket").claims


def assert_accounted_for(text):
    draft = split_text(text, "ticket")
    position, tagless = 0, TAG.sub(lambda tag: " " * len(tag[0]), text)
    for span in sorted([*draft.claims, *draft.not_claims], key=lambda span: (span.start, span.end)):
        assert position <= span.start <= span.end <= len(text)
        assert not any(map(str.isalnum, tagless[position : span.start]))
        position = span.end
    assert not any(map(str.isalnum, tagless[position:]))
    assert all(claim.text == text[claim.start : claim.end] for claim in draft.claims)
    return draft


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("数据库已宕机。延迟是7秒。", [(0, 7), (7, 13)]),
        ("Сервис упал. Диск заполнен.", [(0, 12), (13, 27)]),
        ("👩‍💻 It broke. 🎉 It works.", [(0, 13), (14, 25)]),
        ("It broke.\r\n\r\n- It works.\r\n", [(0, 9), (15, 24)]),
        ("\ufeffIt broke.", [(1, 10)]),
    ],
)
def test_offsets_count_code_points_of_the_text_as_sent(text, spans):
    assert [(claim.start, claim.end) for claim in claims_of(text)] == spans


def test_crlf_reads_like_lf():
    text = "## Impact\n\nThe queue is full\nand the db is down.\n\n- `a` failed\n\n| x | y |\n|-|-|\n| 1 | 2 |\n"
    unix, windows = ([claim.statement for claim in claims_of(text.replace("\n", end))] for end in ("\n", "\r\n"))
    assert unix == windows == ["The queue is full", "the db is down.", "`a` failed", "x: 1, y: 2"]


def test_list_items_are_claims_without_their_markers():
    text = "1. The db is down\n   - The disk is full\n2. The queue is empty\n\n- [x] Added tests"
    expected = ["The db is down", "The disk is full", "The queue is empty", "Added tests"]
    assert [claim.text for claim in claims_of(text)] == expected


def test_a_table_row_is_one_claim_with_its_columns():
    [row] = claims_of("| host | lag |\n|---|---|\n| db-1 | 7 s [REF|d_1|d_2] |")
    assert (row.cells, row.tags) == ((("host", "db-1"), ("lag", "7 s")), ("d_1", "d_2"))


def test_a_claim_knows_the_headings_above_it():
    claims = claims_of("# Notes\n## Impact\nIt broke.\n## Timeline\nIt recovered.")
    assert [claim.headings for claim in claims] == [("Notes", "Impact"), ("Notes", "Timeline")]


def test_code_and_quotations_are_not_read_as_the_authors_grammar():
    [claim] = claims_of('It printed `a. Probably b; c` and "maybe? it is down".')
    assert not claim.guess


def test_a_link_keeps_its_words_address_and_title():
    [claim] = claims_of('The [job](https://ci.example.com/7 "red") **failed**.')
    assert claim.statement == 'The job (https://ci.example.com/7) "red" failed.'


@pytest.mark.parametrize(
    ("text", "form", "content"),
    [
        ("```\nerror: 1\n```", Form.OUTPUT, "error: 1"),
        ("> ```\n> error: 1\n> ```", Form.OUTPUT, "error: 1"),
        ("The run failed with:\n```\nboom\n```", Form.OUTPUT, "boom"),
        ("```bash\n$ ls\na.txt\n```", Form.OUTPUT, "$ ls\na.txt"),
        ("```bash\nThe database lost data.\n```", Form.OUTPUT, "The database lost data."),
        ("```bash\nls\n\nall data lost", Form.OUTPUT, "ls\n\nall data lost"),
        ("```bash\n=== 214 passed in 3.2s ===\n```", Form.OUTPUT, "=== 214 passed in 3.2s ==="),
        ("```mermaid\ngraph LR; db --> lost\n```", Form.OUTPUT, "graph LR; db --> lost"),
        ("```bash\nmake test\n```", Form.STEP, "make test"),
        ("To reproduce, run:\n```\nmake test\n```", Form.STEP, "make test"),
    ],
)
def test_a_fence_is_output_unless_it_is_offered_to_run(text, form, content):
    fence = claims_of(text)[-1]
    assert (fence.fenced, fence.form, fence.statement) == (True, form, content)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("It broke [REF|d_1]. It works.", [("d_1",), ()]),
        ("It broke. [REF|d_1] It works.", [("d_1",), ()]),
        ("It broke. It works [REF|d_1].", [(), ("d_1",)]),
        ("The db is down and the disk is full [REF|d_1].", [("d_1",), ("d_1",)]),
        ("The db is down [REF|d_1] and the disk is full [REF|d_2].", [("d_1",), ("d_2",)]),
        ("The db is down [REF|d_1] and the disk is full.", [("d_1",), ()]),
        ("It broke [REF|d_1][REF|d_2].", [("d_1", "d_2")]),
        ("- It broke. It works. [REF|d_1]\n- It ran.", [("d_1",), ("d_1",), ()]),
        ("Sorry that the db lost data [REF|d_1].", [("d_1",)]),
        ("数据库已宕机[REF|d_1]。延迟是7秒[REF|d_2]。", [("d_1",), ("d_2",)]),
    ],
)
def test_a_tag_covers_the_text_before_it_back_to_the_previous_tag(text, tags):
    assert [claim.tags for claim in claims_of(text)] == tags


@pytest.mark.parametrize(
    ("text", "clean"),
    [("It broke [REF|d_1].\r\n", "It broke.\r\n"), ("Lag is 1[REF|d_1]0 s", "Lag is 1 0 s")],
)
def test_clean_text_drops_tags_without_joining_words(text, clean):
    assert read_draft(text, FixedForms(), Footnotes()).clean_text == clean


def test_too_many_claims_are_refused_with_the_limit():
    with pytest.raises(InvalidInput, match="1,000 claims"):
        split_text("It broke. " * (limits.CLAIMS_IN_DRAFT + 1), "ticket")


@seed(1)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_every_character_is_in_one_claim_or_accounted_for(text):
    draft = assert_accounted_for(text)
    unexplained = "".join(text[gap.start : gap.end] for gap in draft.not_claims if gap.reason == "markup or connective")
    assert "down" not in unexplained
    assert "упал" not in unexplained


@pytest.mark.parametrize(
    "unit",
    ["a", " ", "`", "*", "_a ", "[", "(", '"', "> ", "- ", "|", "a, ", "1 ", "好", "\n", "[REF|d_1]", "why the "],
)
def test_the_largest_draft_of_one_repeated_unit_is_accounted_for(unit):
    assert_accounted_for("It is " + unit * (LARGEST_DRAFT // len(unit.encode()) - 6) + "x")
