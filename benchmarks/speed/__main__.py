import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import checking, growth, processes, scanning

BENCHMARKS = {
    "model": checking.with_a_language_model,
    "local": checking.with_local,
    "gateway": processes.gateway_read,
    "memory": processes.warm_process,
    "install": processes.install_size,
    "hook": processes.hook_on_a_read,
    "start": processes.start_to_tool_list,
    "source": growth.longer_source,
    "scan": scanning.saved_conversation,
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
