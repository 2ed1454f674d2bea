"""Training examples: premise and hypothesis exactly as the reviewer builds them, with a label."""

import json
import random
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from training.data import CASES, own_cases, public_cases
from training.generate import generate
from writegate.evaluation.cases import Case, load_cases
from writegate.evaluation.labels import labelled_claims
from writegate_tools.review.local.premise import hypothesis, premise
from writegate_tools.text.words import table

ENTAILED, NEUTRAL, CONTRADICTED, NOT_ENTAILED = range(4)
_NEUTRAL = table("""
    unsupported_addition unsupported_cause action_not_shown works_from_diff_alone procedure_not_from_reference
    wrong_citation
""")
_EITHER = table("invented_identifier not_in_schema")
# Below this, retrieval has most likely missed the evidence, and a true claim would teach the model to do without any.
_LEAST_COVERAGE = 0.25


@dataclass(frozen=True)
class Example:
    premise: str
    hypothesis: str
    label: int
    scenario: str


def examples_of(cases: Iterable[Case]) -> list[Example]:
    examples = []
    for claim in (claim for case in cases for claim in labelled_claims(case)):
        if claim.match.coverage < _LEAST_COVERAGE and not claim.match.terms.negated:
            continue
        family = claim.case.family
        # Public sets do not say whether a false claim is contradicted or only unsupported.
        wrong = NEUTRAL if family in _NEUTRAL else NOT_ENTAILED if family in _EITHER or "/" in family else CONTRADICTED
        label = ENTAILED if claim.supported else wrong
        examples.append(Example(premise(claim.match), hypothesis(claim.match.terms), label, claim.case.scenario))
    return list(dict.fromkeys(examples))


def balanced(examples: list[Example], supported: int, unsupported: int, rng: random.Random) -> list[Example]:
    rng.shuffle(examples)
    true, false = ([e for e in examples if (e.label == ENTAILED) == wanted] for wanted in (True, False))
    return true[:supported] + false[:unsupported]


def training_examples(public: Path | None, seed: int, second_round: bool = False) -> list[Example]:
    """The second round is on claims inside whole drafts, with enough of the first one's not to forget them."""
    rng = random.Random(seed)
    examples = examples_of(own_cases("train"))
    if second_round:
        in_drafts = examples_of(load_cases([CASES / "twin-drafts"]))
        examples = balanced(examples, 150, 150, rng) + balanced(in_drafts, 1400, 1000, rng)
    examples += examples_of(generate(25 if second_round else 120, seed))
    if public:
        prose = examples_of(public_cases(public / "ragtruth.jsonl", "train"))
        examples += balanced(prose, *((330, 220) if second_round else (900, 600)), rng)
    return examples


def validation_examples(seed: int) -> list[Example]:
    return balanced(examples_of(own_cases("fit")), 300, 300, random.Random(seed))


def cached(file: Path, make: Callable[[], list[Example]]) -> list[Example]:
    if not file.exists():
        file.write_text(json.dumps([asdict(example) for example in make()]))
    return [Example(**fields) for fields in json.loads(file.read_text())]
