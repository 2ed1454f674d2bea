"""What the rules about English fill in when a reviewer's answer leaves out `now` and `about`."""

import pytest

from writegate_policies import Kind, Outcome
from writegate_tools.finding import ClaimFinding
from writegate_tools.gate.hints import filled_in
from writegate_tools.verify_write import submit

LOG = "2026-03-02T09:10:00Z INFO checkout request served"


def hinted(gate, draft, content=LOG, about=None):
    key = gate.register(content, origin="tail -n 1 app.log").key
    submission = submit(gate.runtime, draft, "ticket", gate.runtime.task(gate.task))
    evidence = (submission.visible.sources[key].evidence(0, len(content)),)
    return filled_in(submission, ClaimFinding(0, len(draft), Outcome.SUPPORTED, "", evidence), None, about)


@pytest.mark.parametrize(
    ("draft", "about"),
    [
        ("All tests pass.", "check"),
        ("I restarted the worker.", "deed"),
        ("No request failed.", "absence"),
        ("No request failed in the last line.", "other"),
        ("The request was served.", "other"),
    ],
)
def test_what_a_claim_is_about_is_filled_in(gate, draft, about):
    assert hinted(gate, draft).about == about


def test_an_absence_that_the_source_states_is_not_one_that_code_must_show(gate):
    assert hinted(gate, "No space is left.", "write failed: no space left on device").about == "other"


def test_the_reviewers_own_word_stands(gate):
    assert hinted(gate, "No request failed.", about="other").about == "other"


def test_a_claim_about_now_is_held_to_the_bar_for_state(gate):
    claim = hinted(gate, "The checkout is still down.")
    assert (claim.kind, claim.now) == (Kind.STATE, True)
