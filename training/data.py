"""Which cases train the model, which fit the combiner, and which are only ever measured. Split by scenario."""

import zlib
from pathlib import Path
from typing import Literal

from writegate.evaluation.cases import Case, load_cases

CASES = Path(__file__).parent.parent / "benchmarks" / "cases"
Part = Literal["train", "fit", "measure"]


def _lot(case: Case) -> int:
    return zlib.crc32(case.scenario.encode()) % 10


def own_cases(part: Literal["train", "fit"]) -> list[Case]:
    """Scenarios that have only twins all train. Of those with whole drafts, seven in ten are left for the combiner."""
    drafts, twins = load_cases([CASES / "tune"]), load_cases([CASES / "twins"])
    with_twins = {case.scenario for case in twins}
    fitted = {case.scenario for case in drafts if _lot(case) < 7 or case.scenario not in with_twins}
    return [case for case in (*drafts, *twins) if (case.scenario in fitted) == (part == "fit")]


def public_cases(file: Path, part: Part) -> list[Case]:
    lots = {"train": range(4), "fit": range(4, 6), "measure": range(6, 10)}[part]
    return [case for case in load_cases([file]) if _lot(case) in lots]
