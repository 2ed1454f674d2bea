"""Every word of a draft reaches the reviewer, but for the policy's fixed forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from writegate_policies import FixedForms, PolicyError, load_pack, parse_policy
from writegate_tools.draft.parts import Footnotes, read_draft

FORMS = load_pack("default").fixed_forms
FOOTER = "🤖 Generated with [Claude Code](https://claude.com/claude-code)"


def parts(text):
    return [part.text for part in read_draft(text, FORMS, Footnotes()).parts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Fully operational\n\n**No data lost**", ["Fully operational", "**No data lost**"]),
        ("It is up. Lag is 3.5 s,\nand falling.", ["It is up.", "Lag is 3.5 s,\nand falling."]),
        ("服务已恢复。没有数据丢失。", ["服务已恢复。", "没有数据丢失。"]),
        ("Run `a. b` once.", ["Run `a. b` once."]),
        ("- [x] Tests pass\n- [ ] Docs", ["[x] Tests pass", "[ ] Docs"]),
        ("| 40% faster |\n|--|\n| yes |", ["| 40% faster |", "| yes |"]),
        ("```bash\n# all green\n214 passed\n```", ["# all green\n214 passed"]),
        ("![p99 halved](a.png)\n\n<!-- verified on prod -->", ["![p99 halved](a.png)", "<!-- verified on prod -->"]),
        (
            "Fix it\n\nTested-by: all 214 tests\nAcked-by: security",
            ["Fix it", "Tested-by: all 214 tests", "Acked-by: security"],
        ),
    ],
)
def test_structure_and_sentence_ends_cut_a_draft(text, expected):
    assert parts(text) == expected


@pytest.mark.parametrize(
    "form",
    [
        FOOTER,
        "Generated with Claude Code",
        "Co-Authored-By: Claude Opus 4.6 (1M context) <noreply@anthropic.com>",
        "Signed-off-by: dev <dev@example.com>\nCloses #12",
        "Fixes shop/basket#12.",
        "/retest",
    ],
)
def test_a_fixed_form_needs_no_reviewer(form):
    assert parts(f"Add retries\n\n{form}") == ["Add retries"]


@pytest.mark.parametrize(
    "text",
    [
        f"{FOOTER} and verified on staging",
        "Generated with [Claude Code](https://example.com/all-tests-pass)",
        "Co-authored-by: all the tests pass <a@example.com>",
        "Closes #12 by halving the latency",
        "/retest since it is flaky",
        "Nothing here\nfixes #12",
        "wip: tests pass",
    ],
)
def test_a_claim_cannot_hide_in_a_fixed_form(text):
    assert parts(text) == [text]


def test_wip_and_a_version_are_fixed_forms_only_as_the_whole_draft():
    assert parts("wip\n") == parts("v2.4.1") == []
    assert parts("Production runs:\n\n2.4.1") == ["Production runs:", "2.4.1"]


def test_a_tag_covers_the_words_back_to_the_tag_before_it():
    text = "A is up [REF|d_1], and B is down [REF|d_2]. C is new.\n\n- D came. It went. [REF|d_3]"
    assert [(part.text, part.tags) for part in read_draft(text, FORMS, Footnotes()).parts] == [
        ("A is up", ("d_1",)),
        ("and B is down", ("d_2",)),
        ("C is new.", ()),
        ("D came.", ("d_3",)),
        ("It went.", ("d_3",)),
    ]


def test_a_fixed_form_that_is_no_regular_expression_is_named():
    with pytest.raises(PolicyError, match=r"fixed_forms\.parts"):
        parse_policy("[fixed_forms]\nparts = ['(']", "team")


PIECES = [
    "word",
    "Ünï",
    "語",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    ". ",
    "# ",
    "- ",
    "> ",
    "```",
    "|",
    "|--|\n",
    "<b>",
    "    ",
    "===",
    "[a]: b",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_word_is_left_out_of_the_parts(text):
    draft = read_draft(text, FixedForms(), Footnotes())
    covered = [at for part in draft.parts for at in range(part.start, part.end)]
    assert len(covered) == len(set(covered))
    assert [at for at, character in enumerate(text) if character.isalpha() and at not in covered] == []
