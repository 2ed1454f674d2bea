"""Two checks on training: that a claim's wording does not give its label away, and that the adapter helps.

python -m training.audit --work DIR
"""

import argparse
import random
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from training.data import CASES
from training.examples import ENTAILED, Example, balanced, cached, examples_of, training_examples
from writegate.evaluation.cases import load_cases
from writegate_tools.review.local.model import EntailmentModel
from writegate_tools.review.local.weights import ADAPTER

_CLAIMS_OF_EACH_LABEL = 150


def wording_alone(examples: list[Example]) -> float:
    guesser = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(max_iter=1000))
    texts, labels = [e.hypothesis for e in examples], [e.label == ENTAILED for e in examples]
    groups = [example.scenario for example in examples]
    return float(cross_val_score(guesser, texts, labels, groups=groups, cv=GroupKFold(5), scoring="roc_auc").mean())


def model_alone(adapter: Path | None, examples: list[Example]) -> float:
    model = EntailmentModel(None, adapter)
    scored = [(e.label == ENTAILED, scores) for e in examples if (scores := model.scores(e.premise, e.hypothesis))]
    return float(roc_auc_score([label for label, _ in scored], [s[0] - np.logaddexp(s[1], s[2]) for _, s in scored]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="the folder that training used")
    options = parser.parse_args()
    training = cached(options.work / "train.json", lambda: training_examples(None, 0))
    print(f"wording alone: AUC {wording_alone(training):.2f} on {len(training)} training claims")
    size = _CLAIMS_OF_EACH_LABEL
    unseen = balanced(examples_of(load_cases([CASES / "kept"])), size, size, random.Random(0))
    for name, adapter in (("stock", None), ("trained", ADAPTER)):
        print(f"{name} model: AUC {model_alone(adapter, unseen):.3f} on {len(unseen)} kept claims")


if __name__ == "__main__":
    main()
