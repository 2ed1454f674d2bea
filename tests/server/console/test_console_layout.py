"""A draft cut into blocks."""

import re
from types import SimpleNamespace

import pytest

from writegate.console.layout import draft_blocks


def claim(draft, words, blocking=False):
    return SimpleNamespace(start=draft.index(words), end=draft.index(words) + len(words), blocking=blocking)


def pieces_of(blocks):
    return [piece for block in blocks for row in block.rows for cell in row for piece in cell]


@pytest.mark.parametrize(
    "draft",
    [
        "a | b\n--|--\n1 | 2 | a cell too many\n",
        "| a | b |\r\n|---|---|\r\n| x \\| y | z [REF|d_1|d_2] |\r\n",
        "```and a sentence after the fence\ncode\n```\nafter",
        "```\nnever closed\nlast line",
        "```\n```\nafter",
        "- item\n\n  ```sh\n  ls\n  ```\n> quoted\n>\n> | a |\n> |---|\n> | b |",
        "Title\n=====\n\n    indented\n\n[link]: https://example.com 'title'\n<!-- comment -->\n![alt](x) 🎉 end",
    ],
)
def test_no_word_of_a_draft_is_lost_or_moved(draft):
    shown = " ".join(piece.text for piece in pieces_of(draft_blocks(draft, [])) if piece.style != "syntax")
    assert re.findall(r"\w+", shown) == re.findall(r"\w+", draft)


def test_a_tag_or_an_escaped_bar_does_not_split_a_cell():
    [table] = draft_blocks("| a | b | c |\n|---|---|---|\n| x \\| y || z [REF|d_1|d_2] |", [])
    assert ["".join(piece.text for piece in cell) for cell in table.rows[1]] == ["x \\| y", "", "z [REF|d_1|d_2]"]


def test_refused_words_inside_a_claim_that_passed_are_shown_as_refused():
    draft = "I ran all the tests today."
    pieces = pieces_of(draft_blocks(draft, [claim(draft, "all", blocking=True), claim(draft, draft)]))
    expected = [("I ran ", 2), ("all", 1), ("", 1), (" the tests today.", 2), ("", 2)]
    assert [(piece.text, piece.claim) for piece in pieces] == expected
