import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import browsing, checking, growth, processes, scanning

BENCHMARKS = {
    "scan": scanning.saved_conversation,
    "gate": checking.gate_alone,
    "tiers": checking.both_tiers,
    "again": checking.checked_again,
    "evidence": growth.more_evidence,
    "draft": growth.longer_draft,
    "source": growth.longer_source,
    "gateway": processes.gateway_read,
    "start": processes.start_to_tool_list,
    "hook": processes.hook_on_a_read,
    "size": processes.memory_and_install,
    "browse": browsing.large_ledger,
    "load": processes.many_clients,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"unknown benchmark `{unknown.pop()}`; they are {', '.join(BENCHMARKS)}")
    print("| work | Writegate | baseline | ratio | target |\n|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in BENCHMARKS[name](Path(folder)):
                print(row, flush=True)


main()
