"""Figures as a picture."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from writegate.evaluation.figures import Figures, Measurement
from writegate.evaluation.tables import HEADLINES, LABELS, printable
from writegate_tools.errors import InvalidInput

_COLOURS = dict(zip(HEADLINES, ("#0072b2", "#d55e00", "#009e73"), strict=True))
_INCHES_A_ROW = 0.3
_TALLEST_INCHES = 60


def require_format(file: Path) -> None:
    if file.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise InvalidInput(f"cannot tell a picture format from `{file}`; end its name in .png, .svg or .pdf")


def save_plot(measurement: Measurement, file: Path) -> None:
    panels = {
        "Overall, with 95% intervals": {f"{measurement.overall.cases} drafts": measurement.overall},
        "By draft length": measurement.by_length,
        "By family": measurement.by_family,
    }
    heights = [len(groups) + 1 for groups in panels.values()]
    figure = Figure(figsize=(8, min(1.5 + _INCHES_A_ROW * sum(heights), _TALLEST_INCHES)), layout="constrained")
    all_axes = figure.subplots(len(panels), sharex=True, height_ratios=heights)
    for axes, (title, groups) in zip(all_axes, panels.items(), strict=True):
        _draw(axes, title, groups)
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    try:
        figure.savefig(file, dpi=150)
    except OSError as error:
        raise InvalidInput(f"cannot write `{file}`: {error.strerror}") from error


def _draw(axes: Axes, title: str, groups: Mapping[str, Figures]) -> None:
    for row, figures in enumerate(groups.values()):
        rates = {name: s.rate for name in HEADLINES if (s := figures.shares.get(name)) and s.rate is not None}
        for place, (name, rate) in enumerate(rates.items()):
            height = row + 0.25 * (place - (len(rates) - 1) / 2)
            axes.hlines(height, *figures.shares[name].interval, color=_COLOURS[name])
            axes.plot(rate, height, "o", color=_COLOURS[name], markersize=5, label=LABELS[name])
    axes.set_yticks(range(len(groups)), [printable(name)[:40] for name in groups], parse_math=False)
    axes.set(xlim=(-0.02, 1.02), ylim=(len(groups) - 0.4, -0.6))
    axes.set_title(title, loc="left", fontsize="medium")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
