"""Does any fault in the policy or the gate turn a refusal into `allow`, and get past the tests?

python -m benchmarks.mutation [--pin]

Each mutant is tried on the refusals that run its line. Where one is now allowed, the tests are run on the mutant, and
must fail. `--pin` adds each bad draft that shows a mutant to tests/gate_refusals.txt, which the tests play.
"""

import gc
import os
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

import writegate_policies
import writegate_tools.gate
from benchmarks.mutation.mutants import Mutant, functions_of, mutants_of
from benchmarks.mutation.probes import PINNED, Probe, bad_cases, draft_probe, policy_probes
from writegate_tools.runtime import Runtime, Settings

POLICIES, GATE = (Path(package.__file__).parent for package in (writegate_policies, writegate_tools.gate))
FILES = [*(POLICIES / f"{name}.py" for name in ("ageing", "judge", "policy", "vocabulary")), *sorted(GATE.glob("*.py"))]
_SECONDS = 300


def lines_run(probe: Probe) -> set[tuple[str, int]] | None:
    """None if the thing is allowed anyway."""
    lines, watched = set(), set(map(str, FILES))

    def trace(frame, _event, _argument):
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    if probe():
        return None
    sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename in watched else None)
    probe()
    sys.settrace(None)
    return lines


def with_mutant(mutant: Mutant, work: Callable[[], str]) -> str:
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.alarm(_SECONDS)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            mutant.apply()
            os.write(writing, work().encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as answer:
        said = answer.read()
    os.waitpid(child, 0)
    return said


def first_allowed(probes: list[tuple[str, Probe]]) -> str:
    for name, probe in probes:
        # A check that raises leaves its claim `unverified`.
        with suppress(Exception):
            if probe():
                return name
    return ""


def verdict_of_tests(*tests: str) -> str:
    status = pytest.main(["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *tests])
    return "killed" if status == pytest.ExitCode.TESTS_FAILED else ""


def main() -> None:
    pinned, cases, reaching = PINNED.read_text().split(), bad_cases(), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Settings(db=Path(folder) / "ledger.db", reviewer="command:false"))
        drafts = [(name, draft_probe(runtime, cases[name])) for name in sorted(cases, key=lambda n: n not in pinned)]
        runtime.ledger.close()
    for name, probe in (*policy_probes(), *drafts):
        for line in lines_run(probe) or ():
            reaching[line].append((name, probe))
    # Done once here, and not again in every fork.
    for file in FILES:
        functions_of(file)
    gc.freeze()
    counts = Counter()
    for mutant in (mutant for file in FILES for mutant in mutants_of(file)):
        probes = reaching[str(mutant.file), mutant.line]
        witness = with_mutant(mutant, partial(first_allowed, probes)) if probes else ""
        if witness in cases and witness not in pinned and "--pin" in sys.argv:
            pinned.append(witness)
            PINNED.write_text("\n".join(sorted(pinned)) + "\n")
        played = f"tests/test_gate_refusals.py::test_the_gate_alone_refuses[{witness}]"
        tests = [played] if witness in pinned else ["tests/test_policies.py", "tests/test_gate_refusals.py"]
        print(mutant, file=sys.stderr)
        if not witness:
            counts["allowed nothing" if probes else "were reached by no refusal"] += 1
        elif with_mutant(mutant, partial(verdict_of_tests, *tests)):
            counts["allowed something, and were killed"] += 1
        else:
            counts["SURVIVED"] += 1
            print(f"SURVIVED {mutant}\n  It allows {witness}", flush=True)
    print(f"{counts.total()} mutants:", "; ".join(f"{count} {what}" for what, count in counts.items()))
    sys.exit(bool(counts["SURVIVED"]))


main()
