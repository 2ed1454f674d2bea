"""Things that are refused today. Each probe says whether its thing is allowed now."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path

import anyio

from writegate_policies import PACKS, Decision, Finding, Kind, Observation, Outcome, class_at, judge
from writegate_policies import load_pack as pack
from writegate_tools.claims import split_draft
from writegate_tools.evaluation.cases import Case, load_cases
from writegate_tools.examine import open_inquiries
from writegate_tools.gate import run_gate
from writegate_tools.inquiry import Inquiry
from writegate_tools.register_source import register_source
from writegate_tools.report import Report
from writegate_tools.results import CLASSES
from writegate_tools.runtime import Runtime

Probe = Callable[[], bool]
CASES = Path(__file__).parents[1] / "cases"
PINNED = Path(__file__).parents[2] / "tests" / "gate_refusals.txt"
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
_SURFACES = ("scratch", "ticket", "runbook")


@cache
def bad_cases() -> dict[str, Case]:
    return {case.id: case for case in load_cases([CASES / "tune", CASES / "twin-drafts"]) if case.expect == "block"}


def draft_probe(runtime: Runtime, case: Case) -> Probe:
    """With a reviewer that passes whatever it is given, so that only the gate and the policy refuse."""
    now = runtime.clock()
    given = ((s.content, s.provenance, s.origin, s.observed_at(now).isoformat(), case.id) for s in case.sources)
    keys = [anyio.run(register_source, runtime, *source).key for source in given]
    draft = split_draft(case.draft(keys), case.surface)
    standing, inquiries, _ = open_inquiries(runtime, draft, case.surface, runtime.task(case.id))

    def allowed(among: list[Inquiry]) -> bool:
        reports = [run_gate(each) or Report(Outcome.SUPPORTED, "", each.strong_match.evidence) for each in among]
        findings = [standing.finding(each.claim, report) for each, report in zip(among, reports, strict=True)]
        return judge(findings, case.surface, standing.policy).decision is Decision.ALLOW

    refused = [inquiry for inquiry in inquiries if not allowed([inquiry])]
    return lambda: not refused or (allowed(refused) and allowed(inquiries))


def policy_probes() -> Iterator[tuple[str, Probe]]:
    """Every kind of finding, and every state of a source, under every pack and level of stakes."""
    yes_or_no = (False, True)
    classes = [some for size in range(3) for some in combinations(CLASSES, size)]
    for name, surface in product(PACKS, _SURFACES):
        policy = pack(name)

        def allowed(*findings: Finding, surface=surface, policy=policy) -> bool:
            return judge(findings, surface, policy).decision is Decision.ALLOW

        def read(source: Observation, kind: Kind, policy=policy, allowed=allowed) -> bool:
            provenance = class_at(source, policy, NOON, kind is Kind.STATE)
            return allowed(Finding("a", kind, Outcome.SUPPORTED, (provenance,), kind is Kind.STATE))

        for finding in (Finding("a", *rest) for rest in product(Kind, Outcome, classes, yes_or_no, yes_or_no)):
            if finding.outcome is Outcome.SUPPORTED or len(finding.classes) < 2:
                yield f"{name}, {surface}: {finding}", partial(allowed, finding)
        guess, true = Finding("", Kind.FACT, Outcome.UNSURE, guess=True), Finding("", Kind.FACT, Outcome.SUPPORTED)
        for guesses, grounded, provenance, repeated in product(range(12), (0, 1, 9), CLASSES, yes_or_no):
            draft = [replace(guess, statement=f"guess {n}") for n in range(guesses)]
            draft += [replace(true, statement=str(repeated or n), classes=(provenance,)) for n in range(grounded)]
            yield f"{name}, {surface}: {guesses} guesses and {grounded} {provenance} claims", partial(allowed, *draft)
        for provenance, age, *flags, edited in product(CLASSES, (0, 301), *[yes_or_no] * 4):
            source = Observation(provenance, "", NOON - timedelta(seconds=age), *flags, NOON if edited else None)
            for kind in (Kind.STATE, Kind.DEFINITION, Kind.ROOT_CAUSE):
                yield f"{name}, {surface}: {kind} on {source}", partial(read, source, kind)
