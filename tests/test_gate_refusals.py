"""Bad drafts that some fault in the gate would let through, as mutation testing found them."""

import anyio
import pytest

from benchmarks.mutation.probes import PINNED, bad_cases
from writegate_policies import Outcome
from writegate_tools.evaluation.play import play
from writegate_tools.report import Report


class PassesEverything:
    name = "passes everything"

    async def ready(self):
        pass

    async def review(self, inquiries, deliver):
        for inquiry in inquiries:
            await deliver(inquiry, Report(Outcome.SUPPORTED, "fine", inquiry.strong_match.evidence))


@pytest.mark.parametrize("name", PINNED.read_text().split())
def test_the_gate_alone_refuses(gate, name):
    gate.runtime.reviewers["command:false"] = PassesEverything()
    assert anyio.run(play, gate.runtime, bad_cases()[name]).refused
