"""Coverage-guided fuzzing of the readers of drafts, sources and shell commands, seeded with the tuning cases.

pip install atheris && python -m benchmarks.fuzz draft|source|shell SECONDS

An exception other than a refusal, an input that takes 20 s, or 2 GB of memory stops it and saves that input.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["writegate", "writegate_tools"]):
    from writegate.evaluation.cases import load_cases
    from writegate_tools.english.claims import split_text
    from writegate_tools.english.matching import Terms
    from writegate_tools.errors import InvalidInput
    from writegate_tools.evidence import read_document
    from writegate_tools.evidence.schemas import members_of
    from writegate_tools.work.shell import effects_of

_LONGEST = 600


def draft(text: str, _folder: Path) -> None:
    for claim in split_text(text, "runbook" if len(text) % 2 else "commit").claims:
        assert text[claim.start : claim.end] == claim.text
        Terms(claim)


def source(text: str, _folder: Path) -> None:
    document = read_document(text, "")
    assert all(0 <= record.start <= record.end <= len(text) for record in document.records)
    _ = document.index, document.tables, document.partial_because, document.exit_status, members_of(document)
    _ = [(field.quantities, field.moments) for record in document.records for field in record.fields]


def shell(text: str, folder: Path) -> None:
    effects_of(text, folder, tool="Bash" if len(text) % 4 else "PowerShell")


def main(reader: str, seconds: str) -> None:
    cases = load_cases([Path(__file__).parent / "cases" / "tune"])[::5]
    seeds = {
        "draft": [case.text for case in cases],
        "source": [each.content for case in cases for each in case.sources],
        "shell": [f"{c.sources[0].origin} && gh pr comment 1 -F - <<'EOF'\n{c.text[:80]}\nEOF" for c in cases],
    }[reader]
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(set(seeds)):
            Path(folder, str(number)).write_bytes(seed.encode()[:_LONGEST])

        def read(data: bytes) -> None:
            with suppress(InvalidInput):
                globals()[reader](data.decode(errors="replace"), Path(folder))

        options = [f"-max_total_time={seconds}", f"-max_len={_LONGEST}", "-timeout=20", "-seed=1"]
        atheris.Setup([sys.argv[0], *options, folder], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
