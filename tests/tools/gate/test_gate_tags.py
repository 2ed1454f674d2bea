"""A tag must name a source."""

import pytest

PODS = "NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-2   Failed    17"


@pytest.mark.parametrize(
    "draft",
    [
        "cart-1 is Running [REF|d_9].",
        "cart-1 is Running [REF|d_1|d_9].",
        "Hypothesis: the node ran out of memory [REF|d_9].",
        "Thanks for the report! [REF|d_9]",
        "[REF|d_9]",
    ],
)
@pytest.mark.parametrize("surface", ["scratch", "ticket"])
def test_a_tag_that_names_no_source_blocks_anywhere(gate, draft, surface):
    gate.register(PODS)
    result = gate.verify(draft, surface)
    assert result.decision == "block"
    assert "`d_9`" in result.claims[0].reason
    assert "this task has: d_1" in result.claims[0].fix
