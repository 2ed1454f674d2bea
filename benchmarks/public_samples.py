"""Writes fixed samples of the public sets that benchmarks/README.md lists.

python -m benchmarks.public_samples SETS_FOLDER SAMPLES_FOLDER
"""

import sys
from pathlib import Path

from training.data import public_cases
from writegate.evaluation.cases import Case, load_cases, sampled


def samples(sets: Path) -> dict[str, list[Case]]:
    traces = load_cases([sets / "tau-traces.jsonl"])
    read_for_faults = {case.id for case in sampled(traces, 70)}
    untrained = ("summedits", "tabfact", "infotabs", "wice")
    return {
        "ragtruth": sampled(public_cases(sets / "ragtruth.jsonl", "measure"), 300),
        **{name: sampled(load_cases([sets / f"{name}.jsonl"]), 200) for name in untrained},
        "tau-traces": [case for case in traces if case.id not in read_for_faults],
    }


def main(sets: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, cases in samples(sets).items():
        lines = "".join(f"{case.model_dump_json()}\n" for case in cases)
        (folder / f"{name}.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
