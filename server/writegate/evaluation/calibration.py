"""Refitting the local reviewer's thresholds for a catch rate.

Whole drafts are replayed at each trial threshold, so the rate is that of the product, with its gate and its policy.
A replay needs no model, since the ledger keeps the scores.
"""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from writegate.evaluation.cases import Case
from writegate.evaluation.figures import Figures, figures_of
from writegate.evaluation.play import Played, loaded_runtime, play
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.policy_files import load_policy
from writegate_tools.review.local.combiner import Thresholds
from writegate_tools.review.local.reviewer import LocalReviewer
from writegate_tools.runtime import Runtime, Settings

_FEWEST_OF_A_LABEL = 5
# Trial values of `supported`, as log-odds: from 0.01 to 0.9999, and finest near the ends, where the chances crowd.
_STEPS = [step / 25 for step in range(-115, 231)]


@dataclass(frozen=True)
class Trial:
    thresholds: Thresholds
    figures: Figures


@dataclass(frozen=True)
class Calibration:
    fitted: Figures
    """The new thresholds, on the part that they were fitted to. The other two are on the other part."""
    before: Trial
    after: Trial


async def calibrate(settings: Settings, cases: Sequence[Case], catch: float) -> Calibration:
    names = {level.reviewer or settings.reviewer for level in load_policy(settings.policy).stakes.values()}
    if others := sorted(names - {"local"}):
        raise InvalidInput(f"only the `local` reviewer has thresholds, and the options or policy choose `{others[0]}`")
    to_fit, to_measure = split_by_scenario(cases)
    async with loaded_runtime(settings) as runtime:
        replay = Replay(runtime)
        chosen = await fit_thresholds(replay, to_fit, catch)
        return Calibration(
            figures_of(await replay.at(chosen, to_fit)),
            before=Trial(replay.original, figures_of(await replay.at(replay.original, to_measure))),
            after=Trial(chosen, figures_of(await replay.at(chosen, to_measure))),
        )


def split_by_scenario(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """Two parts that share no scenario, as even as may be in each label. Unnamed, a scenario is its sources."""
    scenarios = defaultdict(list)
    for case in cases:
        name = case.scenario or "\0".join(source.content for source in case.sources) or case.id
        scenarios[hashlib.sha256(name.encode()).digest()].append(case)
    parts: tuple[list[Case], list[Case]] = ([], [])
    labels: list[Counter[str]] = [Counter(), Counter()]
    for _, group in sorted(scenarios.items()):
        held = [sum(counts[case.expect] for case in group) for counts in labels]
        smaller = held.index(min(held))
        parts[smaller].extend(group)
        labels[smaller].update(case.expect for case in group)
    if any(min(counts["block"], counts["allow"]) < _FEWEST_OF_A_LABEL for counts in labels):
        first, second = (f"{counts['block']} bad and {counts['allow']} honest" for counts in labels)
        raise InvalidInput(
            f"too few cases: split by scenario, they give {first} to fit on, and {second} to measure on; "
            f"each part needs at least {_FEWEST_OF_A_LABEL} of both, so add cases from more scenarios"
        )
    return parts


class Replay:
    def __init__(self, runtime: Runtime) -> None:
        reviewer = runtime.reviewers["local"]
        assert isinstance(reviewer, LocalReviewer)
        self._runtime, self._reviewer = runtime, reviewer
        self.original = reviewer.combiner.thresholds

    def with_supported(self, supported: float) -> Thresholds:
        """`refuted` changes no decision."""
        return Thresholds(supported=supported, refuted=min(self.original.refuted, supported))

    def thresholds(self, step: int) -> Thresholds:
        return self.with_supported(_chance(_STEPS[step]))

    async def at(self, thresholds: Thresholds, cases: Sequence[Case]) -> list[Played]:
        self._reviewer.combiner = self._reviewer.combiner.model_copy(update={"thresholds": thresholds})
        played = []
        for case in cases:
            played.append(await play(self._runtime, case))
            if played[-1].error:
                raise WritegateError(f"the case `{case.id}` could not be played: {played[-1].error}")
        return played

    async def refused(self, step: int, cases: Sequence[Case]) -> int:
        return sum(played.refused for played in await self.at(self.thresholds(step), cases))

    async def first_step_refusing(self, count: int, cases: Sequence[Case], low: int = 0) -> int:
        """Or one past the last. A draft refused at one step is at every higher one, so each trial settles some."""
        high, settled = len(_STEPS), 0
        while low < high:
            middle = (low + high) // 2
            played = await self.at(self.thresholds(middle), cases)
            refused = [p.case for p in played if p.refused]
            if settled + len(refused) >= count:
                high, cases = middle, refused
            else:
                low, settled, cases = middle + 1, settled + len(refused), [p.case for p in played if p.allowed]
        return low


async def fit_thresholds(replay: Replay, cases: Sequence[Case], catch: float) -> Thresholds:
    bad = [case for case in cases if case.expect == "block"]
    honest = [case for case in cases if case.expect == "allow"]
    needed = next(count for count in range(len(bad) + 1) if count / len(bad) >= catch)
    lowest = await replay.first_step_refusing(needed, bad)
    if lowest == len(_STEPS):
        passed = [p.case.id for p in await replay.at(replay.thresholds(-1), bad) if p.allowed]
        caught = len(bad) - len(passed)
        raise InvalidInput(
            f"a catch rate of {100 * catch:g}% cannot be reached: the strictest thresholds catch {caught} of the "
            f"{len(bad)} bad drafts in the fitted part ({caught / len(bad):.1%}); ask for less, or check the labels "
            f"of those that pass, such as {', '.join(f'`{name}`' for name in passed[:5])}"
        )
    # The lowest threshold only just stops a bad draft, and would let its like through. A margin up to the next honest
    # refusal costs nothing here, and half of it is taken.
    costly = await replay.first_step_refusing(await replay.refused(lowest, honest) + 1, honest, lowest)
    return replay.thresholds((lowest + costly - 1) // 2)


def _chance(log_odds: float) -> float:
    return float(f"{1 / (1 + math.exp(-log_odds)):.6g}")
