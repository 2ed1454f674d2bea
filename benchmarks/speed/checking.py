"""The time to check a draft whose sources are registered."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median

import anyio
from writegate_tools.examine import open_inquiries

from benchmarks.speed.measuring import ROOT, Row, baseline_command, milliseconds
from writegate.evaluation.cases import Case, load_cases, sampled
from writegate_tools.draft.tags import TAG
from writegate_tools.english.claims import split_draft
from writegate_tools.gate import run_gate
from writegate_tools.register_source import register_source
from writegate_tools.review.local.weights import base_folder
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.text.sentences import sentence_spans
from writegate_tools.verify_write import verify_write

CASES = ROOT / "benchmarks" / "cases" / "tune"
# The baseline of both tiers takes seconds for each draft.
_DRAFTS_FOR_BOTH_TIERS = 60
_LONG_DRAFT = 10


def loaded(folder: Path) -> Runtime:
    runtime = Runtime(Settings(db=folder / "ledger.db", deadline=600))
    anyio.run(runtime.reviewer_for("ticket").ready)
    # The first check also imports libraries and reads tables of units.
    anyio.run(register_source, runtime, "The disk has 5 GB free at 14:02.", "live")
    anyio.run(verify_write, runtime, "At 14:02 there were 5 GB left.", "ticket")
    return runtime


def checked(runtime: Runtime, text: str, surface: str, task: str) -> float:
    async def timed() -> float:
        start = anyio.current_time()
        await verify_write(runtime, text, surface, task)
        return 1000 * (anyio.current_time() - start)

    return anyio.run(timed)


def _registered(runtime: Runtime, case: Case) -> list[str]:
    def register(content: str, provenance: str, origin: str, observed: str) -> str:
        return anyio.run(register_source, runtime, content, provenance, origin, observed, case.id).key

    now = runtime.clock()
    return [register(s.content, s.provenance, s.origin, s.observed_at(now).isoformat()) for s in case.sources]


def _tagged(case: Case, keys: Sequence[str]) -> str:
    """A sentence without a tag gets one that names all the sources."""
    text = case.draft(keys)
    ends = [
        line.start() + end
        for line in re.finditer(r".+", text)
        for start, end in sentence_spans(line[0])
        if not TAG.search(line[0], start, end + 20)
    ]
    for end in reversed(ends):
        text = f"{text[:end]} [REF|{'|'.join(keys)}]{text[end:]}"
    return text


def _baseline(environment: str, cases: Sequence[Case], *arguments: str) -> float:
    drafts = []
    for case in (cases[0], *cases):
        text = _tagged(case, [f"d_{number}" for number in range(1, len(case.sources) + 1)])
        claims = [claim.statement for claim in split_draft(text, case.surface).claims]
        drafts.append({"text": text, "claims": claims, "sources": [source.content for source in case.sources]})
    command = baseline_command(environment, *arguments)
    done = subprocess.run(command, input=json.dumps(drafts), stdout=subprocess.PIPE, text=True, check=True)
    return mean(json.loads(done.stdout)[1:])


def gate_alone(folder: Path) -> Iterator[Row]:
    runtime, cases = loaded(folder), load_cases([CASES / "ops.jsonl"])

    def timed(case: Case) -> float:
        text, task = _tagged(case, _registered(runtime, case)), runtime.task(case.id)

        def gate() -> None:
            for inquiry in open_inquiries(runtime, split_draft(text, case.surface), case.surface, task)[1]:
                run_gate(inquiry)

        return milliseconds(gate)

    yield Row("the gate alone", mean(map(timed, cases)), _baseline("provenance", cases, "provenance"), 0.1)


def both_tiers(folder: Path) -> Iterator[Row]:
    runtime, cases = loaded(folder), sampled(load_cases([CASES / "ops.jsonl"]), _DRAFTS_FOR_BOTH_TIERS)
    times = [checked(runtime, _tagged(case, _registered(runtime, case)), case.surface, case.id) for case in cases]
    yield Row("both tiers", mean(times), _baseline("libraries", cases, "transformers", str(base_folder(None))), 0.1)


def checked_again(folder: Path) -> Iterator[Row]:
    runtime = loaded(folder)
    honest = (case for case in load_cases([CASES]) if case.expect == "allow")
    long = {case.scenario: case for case in honest if len(split_draft(case.text, case.surface).claims) >= _LONG_DRAFT}
    first, second = [], []
    for case in long.values():
        text = case.draft(_registered(runtime, case))
        claims = split_draft(text, case.surface).claims
        middle = claims[len(claims) // 2]
        changed = f"{text[: middle.start]}{middle.text.rstrip('.')} for the second time.{text[middle.end :]}"
        first.append(checked(runtime, text, case.surface, case.id))
        second.append(checked(runtime, changed, case.surface, case.id))
    yield Row("a draft checked again after one sentence changed", median(second), median(first), 0.2)
