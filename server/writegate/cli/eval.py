"""`writegate eval`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from writegate.cli.options import FILE, json_option, option, with_settings_for_one_run
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate.evaluation.answers import Proofs
    from writegate.evaluation.cases import Case
    from writegate.evaluation.play import Played
    from writegate_tools.runtime import Settings

cases_argument = click.argument("paths", metavar="CASES...", nargs=-1, required=True, type=click.Path(path_type=Path))


@click.command("eval")
@cases_argument
@option("--sample", type=click.IntRange(1), metavar="N", help="Play this many cases, chosen with a fixed seed.")
@json_option
@option("--plot", type=FILE, help="Draw the figures in this .png, .svg or .pdf file.")
@option("--proofs", type=FILE, help="Give each refused draft its proofs from this file, and verify it again.")
@option("--misses", is_flag=True, help="Show each wrong decision.")
@with_settings_for_one_run
def evaluate(
    settings: Settings,
    paths: tuple[Path, ...],
    sample: int | None,
    as_json: bool,
    plot: Path | None,
    proofs: Path | None,
    misses: bool,
) -> None:
    """Measure the policy and the reviewer on labelled drafts.

    CASES are .jsonl files, or folders of them. The ledger is a temporary one unless --db is on the command line.
    """
    import anyio

    from writegate.evaluation.answers import load_proofs
    from writegate.evaluation.cases import load_cases, sampled
    from writegate.evaluation.figures import measure
    from writegate.evaluation.tables import measurement_text, miss_text, printable

    cases = load_cases(paths)
    given = load_proofs(proofs, cases) if proofs else {}
    if plot:
        try:
            from writegate.evaluation.plot import require_format, save_plot
        except ModuleNotFoundError as error:
            advice = "install Writegate with its `plot` extra, or run `pip install matplotlib`"
            raise InvalidInput(f"`--plot` needs matplotlib ({error}); {advice}") from error

        require_format(plot)
        require_folder(plot)
    with own_ledger(settings) as isolated:
        played = anyio.run(_play_all, isolated, sampled(cases, sample), given)

    measurement = measure(played, with_proofs=proofs is not None)
    wrong = [p for p in played if not p.right or p.allowed_by_proofs] if misses else []
    if as_json:
        click.echo(json.dumps(measurement.as_json() | ({"misses": [*map(_miss_json, wrong)]} if misses else {})))
    else:
        click.echo("\n\n".join([*map(miss_text, wrong), measurement_text(measurement)]))
    if cause := next((cause for p in played if (cause := p.error or p.error_after_proofs)), ""):
        count = measurement.overall.errors
        click.echo(
            f"warning: {count} of {len(played)} cases ended in an error; the first: {printable(cause)}", err=True
        )
    if plot:
        save_plot(measurement, plot)


def require_folder(file: Path) -> None:
    """A run can take an hour, so this is found out before it."""
    if not file.parent.is_dir():
        raise InvalidInput(f"cannot write `{file}`: there is no folder `{file.parent}`")


@contextmanager
def own_ledger(settings: Settings) -> Iterator[Settings]:
    """WRITEGATE_DB is passed over, since it names the ledger of real decisions, which cases must stay out of."""
    if click.get_current_context().get_parameter_source("db") is ParameterSource.COMMANDLINE:
        yield settings
    else:
        with TemporaryDirectory() as folder:
            yield replace(settings, db=Path(folder) / "ledger.db")


async def _play_all(settings: Settings, cases: list[Case], proofs: Proofs) -> list[Played]:
    from writegate.evaluation.play import loaded_runtime, play

    async with loaded_runtime(settings) as runtime:
        with click.progressbar(cases, file=sys.stderr, show_pos=True, hidden=not sys.stderr.isatty()) as waiting:
            return [await play(runtime, case, proofs.get(case.id, ())) for case in waiting]


def _miss_json(played: Played) -> dict[str, object]:
    shown = {"text", "kind", "verdict", "decided_by", "reason"}
    return {
        **played.case.model_dump(include={"id", "family", "expect", "bad"}),
        "decision": played.decision or "error",
        "error": played.error or played.error_after_proofs or None,
        "blocking": [claim.model_dump(include=shown) for claim in played.blocking],
        "after_proofs": played.second.decision if played.second else None,
    }
