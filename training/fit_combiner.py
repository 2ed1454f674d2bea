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
from writegate_tools.evaluation.cases import Case
from writegate_tools.evaluation.labels import LabelledClaim, labelled_claims
from writegate_tools.ledger import Ledger
from writegate_tools.review.local.combiner import SHIPPED, Combiner, Thresholds
from writegate_tools.review.local.reviewer import LocalReviewer

# Shares of whole drafts, since a draft is refused for its worst claim. The gate catches more on top of these.
BAD_PASSING = 0.10
BAD_PASSING_WITH_PROOF = 0.19
HONEST_REFUTED = 0.025
_PUBLIC_CASES = 90


@dataclass(frozen=True)
class Scored:
    claim: LabelledClaim
    signals: dict[str, float]


async def scored(cases: list[Case], reviewer: LocalReviewer) -> list[Scored]:
    claims = (claim for case in cases for claim in labelled_claims(case))
    return [Scored(claim, signals) for claim in claims if (signals := await reviewer.signals(claim.match))]


def fitted(claims: list[Scored]) -> Combiner:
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

    worst: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for entry, chance in zip(claims, chances, strict=True):
        case = entry.claim.case
        # Twins and public answers are not like the drafts that the thresholds are for.
        if case.surface != "scratch" and "/" not in case.family and (case.expect == "allow") == entry.claim.supported:
            worst[case.expect, case.id] = min(worst[case.expect, case.id], chance)
    honest, bad = (
        [chance for (expect, _), chance in worst.items() if expect == wanted] for wanted in ("allow", "block")
    )
    thresholds = Thresholds(
        supported=round(float(np.quantile(bad, 1 - BAD_PASSING)), 3),
        with_proof=round(float(np.quantile(bad, 1 - BAD_PASSING_WITH_PROOF)), 3),
        refuted=round(float(np.quantile(honest, HONEST_REFUTED)), 3),
    )
    weights = {name: round(float(weight), 4) for name, weight in zip(names, regression.coef_[0], strict=False)}
    return Combiner(intercept=round(float(regression.intercept_[0]), 4), weights=weights, thresholds=thresholds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps the model's scores, so that a refit is quick")
    parser.add_argument("--public", type=Path, help="a folder with ragtruth.jsonl, so that prose is calibrated too")
    options = parser.parse_args()
    cases = own_cases("fit")
    if options.public:
        public = public_cases(options.public / "ragtruth.jsonl", "fit")
        cases += public[:: max(len(public) // _PUBLIC_CASES, 1)]
    combiner = fitted(anyio.run(scored, cases, LocalReviewer(Ledger(options.work / "scores.db"))))
    SHIPPED.write_text(combiner.model_dump_json(indent=2) + "\n")
    print(combiner.thresholds)


if __name__ == "__main__":
    main()
