"""`writegate calibrate`."""

from __future__ import annotations

import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.eval import cases_argument, own_ledger, require_folder
from writegate.cli.options import FILE, json_option, option, with_settings
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate.evaluation.calibration import Calibration
    from writegate_tools.runtime import Settings


@click.command()
@cases_argument
@option("--catch", type=float, default=0.95, show_default=True, help="The share of bad drafts to refuse, up to 1.")
@option("--out", type=FILE, help="Save the thresholds here, for --thresholds. Without it they are only shown.")
@json_option
@with_settings
def calibrate(settings: Settings, paths: tuple[Path, ...], catch: float, out: Path | None, as_json: bool) -> None:
    """Refit the local reviewer's thresholds on your labelled drafts.

    Half of the scenarios in CASES are fitted to, and the other half show the figures before and after.
    """
    import anyio

    from writegate.evaluation import calibration
    from writegate.evaluation.cases import load_cases

    if not 0 < catch <= 1:
        raise InvalidInput(f"`--catch` is {catch:g}; give a share above 0 and at most 1, such as 0.95")
    if out:
        require_folder(out)
    with own_ledger(settings) as isolated:
        result = anyio.run(calibration.calibrate, isolated, load_cases(paths), catch)
    click.echo(_json(result) if as_json else _text(result))
    if (result.after.figures.shares["caught"].rate or 0) < catch:
        click.echo(f"warning: on the cases that were not fitted, the catch rate is under {100 * catch:g}%", err=True)
    if out:
        try:
            out.write_text(result.after.thresholds.model_dump_json(indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise InvalidInput(f"cannot write `{out}`: {error.strerror}") from error
    advice = f"use them with --thresholds {shlex.quote(str(out))}" if out else "nothing was saved; give --out FILE"
    click.echo(advice, err=True)


def _json(result: Calibration) -> str:
    trials = {"before": result.before, "after": result.after}
    shown = {name: {"thresholds": t.thresholds.model_dump(), **t.figures.as_json()} for name, t in trials.items()}
    return json.dumps({"fitted": result.fitted.as_json(), **shown})


def _text(result: Calibration) -> str:
    from writegate.evaluation.tables import share_text, side_by_side

    before, after, fitted = result.before, result.after, result.fitted
    caught, refused = (share_text(fitted.shares[name]).strip() for name in ("caught", "false_refusals"))
    # The second pass is on kept scores, so its time says nothing.
    columns = {"before": replace(before.figures, median_ms=None), "after": replace(after.figures, median_ms=None)}
    return "\n".join(
        [
            f"Fitted on {fitted.cases} cases: caught {caught}, honest refused {refused}.",
            *(f"  {name}: {old:g} -> {getattr(after.thresholds, name):g}" for name, old in before.thresholds),
            f"\nOn the {after.figures.cases} cases that were not fitted, with 95% intervals:",
            side_by_side(columns),
        ]
    )
