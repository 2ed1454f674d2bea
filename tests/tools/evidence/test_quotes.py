"""A quote is found whatever a terminal, a viewer or JSON did to the text, and never in other words."""

import pytest

from writegate_tools.evidence.quotes import find_in_text


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Tests:   12 Passed", "tests: `12 passed`"),
        ("    11→if ready {\n    12→\treturn nil", "if ready { return nil"),
        ("11\tif ready {\n12\t\treturn nil", "if ready {\nreturn nil"),
        ("app.go:11:if ready {\napp.go-12-  return nil", "if ready { return nil"),
        ("+if ready {\n+  return nil", "if ready { return nil"),
        ("if ready {\n  return nil", "11→if ready {\n12→  return nil"),
        (r'{"out": "said \"caf\u00e9\"\nand left"}', 'said "café" and left'),
        (r'{"out": "\u001b[32m12 passed\u001b[0m in 3s"}', "12 passed in 3s"),
        ('said "yes"\nand left', r"said \"yes\"\nand left"),
        (r"C:\new\table", r"C:\new\table"),
        (r'{"path": "C:\\data\\logs"}', r"C:\data\logs"),
        ("12 passed", "\x1b[32m12 passed\x1b[0m"),
    ],
)
def test_a_copy_is_found(text, quote):
    assert find_in_text(quote, text)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("14 restarts", "4 restarts"),
        ("drift: -4 s", "4 s"),
        ("99.5% up", "99"),
        ("the node is unhealthy", "healthy"),
        ("we can't ship", "we can"),
        ("balance\n-40 EUR", "balance 40 EUR"),
        ("12 passed", ""),
    ],
)
def test_other_words_are_not(text, quote):
    assert find_in_text(quote, text) is None
