"""Refit the combiner and its thresholds on cases that the model was not trained on.

python -m training.fit_combiner --work DIR [--public DIR]
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import anyio
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from training.data import own_cases, public_cases
from writegate.evaluation.calibration import Replay, fit_thresholds
from writegate.evaluation.cases import Case
from writegate.evaluation.labels import LabelledClaim, labelled_claims
from writegate.evaluation.play import loaded_runtime
from writegate_tools.review.local.combiner import SHIPPED, Combiner, Thresholds
from writegate_tools.review.local.reviewer import LocalReviewer
from writegate_tools.runtime import Settings

# Shares of whole drafts, since a draft is refused for its worst claim. Each point of catch past this one costs about
# two of honest drafts, or more.
CAUGHT = 0.95
HONEST_REFUTED = 0.025
_PUBLIC_CASES = 90


@dataclass(frozen=True)
class Scored:
    claim: LabelledClaim
    signals: dict[str, float]


async def scored(cases: list[Case], reviewer: LocalReviewer) -> list[Scored]:
    claims = (claim for case in cases for claim in labelled_claims(case))
    return [Scored(claim, signals) for claim in claims if (signals := await reviewer.signals(claim.match))]


def is_draft(case: Case) -> bool:
    """Twins and public answers are not like the drafts that the thresholds are for."""
    return case.surface != "scratch" and "/" not in case.family


def fitted(claims: list[Scored]) -> Combiner:
    """The weights, and the one threshold that does not depend on the gate."""
    names = list(claims[0].signals)
    inputs = np.array([[claim.signals[name] for name in names] for claim in claims])
    labels = [claim.claim.supported for claim in claims]
    # Half of the twins are false, but few claims of a whole draft. Without inputs that say which set a claim is from,
    # any signal that tells the sets apart would be rewarded. They are left out of what ships.
    sets = np.array([[c.claim.case.surface == "scratch", "/" in c.claim.case.family] for c in claims], float)
    regression = LogisticRegression(C=0.5, max_iter=1000).fit(np.hstack([inputs, sets]), labels)
    chances = regression.predict_proba(np.hstack([inputs, 0 * sets]))[:, 1]
    print(f"{len(claims)} claims; AUC {roc_auc_score(labels, inputs[:, 0]):.3f} for the model alone,", end=" ")
    print(f"{roc_auc_score(labels, chances):.3f} combined")

    worst: dict[str, float] = defaultdict(lambda: 1.0)
    for entry, chance in zip(claims, chances, strict=True):
        if is_draft(case := entry.claim.case) and case.expect == "allow":
            worst[case.id] = min(worst[case.id], chance)
    refuted = round(float(np.quantile(list(worst.values()), HONEST_REFUTED)), 3)
    thresholds = Thresholds(supported=refuted, refuted=refuted)
    weights = {name: round(float(weight), 4) for name, weight in zip(names, regression.coef_[0], strict=False)}
    return Combiner(intercept=round(float(regression.intercept_[0]), 4), weights=weights, thresholds=thresholds)


async def refit(cases: list[Case], scores: Path) -> Combiner:
    async with loaded_runtime(Settings(db=scores, deadline=600)) as runtime:
        reviewer = runtime.reviewers["local"]
        assert isinstance(reviewer, LocalReviewer)
        reviewer.combiner = combiner = fitted(await scored(cases, reviewer))
        replay, drafts = Replay(runtime), [case for case in cases if is_draft(case)]
        supported = round((await fit_thresholds(replay, drafts, CAUGHT)).supported, 3)
    thresholds = Thresholds(supported=supported, refuted=combiner.thresholds.refuted)
    return combiner.model_copy(update={"thresholds": thresholds})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps the model's scores, so that a refit is quick")
    parser.add_argument("--public", type=Path, help="a folder with ragtruth.jsonl, so that prose is calibrated too")
    options = parser.parse_args()
    cases = own_cases("fit")
    if options.public:
        public = public_cases(options.public / "ragtruth.jsonl", "fit")
        cases += public[:: max(len(public) // _PUBLIC_CASES, 1)]
    combiner = anyio.run(refit, cases, options.work / "scores.db")
    SHIPPED.write_text(combiner.model_dump_json(indent=2) + "\n")
    print(combiner.thresholds)


if __name__ == "__main__":
    main()
