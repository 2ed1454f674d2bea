"""The model's scores and the soft signals that code finds, as the combiner's inputs. None is a proof by itself."""

import math
import re
from difflib import get_close_matches

import numpy as np

from writegate_policies import Kind
from writegate_tools.english.matching import Match, Term
from writegate_tools.english.matching.counting import SUPERLATIVE
from writegate_tools.review.local.model import Scores
from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import Agreement, Quantity
from writegate_tools.text.values import Name
from writegate_tools.text.words import NEGATION

_MOSTLY_NEW, _VERY_SURE = 0.55, 1.8


def in_no_source(match: Match) -> list[Term]:
    return [term for term in match.unmet if not any(term.written_in(source) for source in match.sources)]


def is_mostly_new(match: Match, found: dict[str, float]) -> bool:
    """Most of the claim's words are in no source, and the model is not very sure that they are a paraphrase."""
    queried = any(calculation.method == "query" for calculation in match.calculations)
    return not queried and found["share_in_no_source"] >= _MOSTLY_NEW and found["model"] < _VERY_SURE


def _has_look_alike(term: Term, match: Match) -> bool:
    """The model reads `k9qtz` and `k9pfx` as much the same thing."""
    text = term.text.strip("`")
    shown = {token for hit in match.covering for token in re.findall(r"[\w.:/-]{1,100}", str(hit.record)[:2000])}
    return bool(get_close_matches(text[:100], shown - {text}, n=1, cutoff=0.71))


def signals(match: Match, scores: Scores) -> dict[str, float]:
    terms, claim = match.terms, match.claim
    entailment, neutral, contradiction = scores
    odds = entailment - float(np.logaddexp(neutral, contradiction))
    best = match.covering[0] if match.covering else None
    # An absence names what the sources lack, so a missing word does not count against it.
    unmet, novel = ([], []) if terms.negated else (match.unmet, in_no_source(match))
    values = [term for term in terms.values if not term.is_small and term not in match.explained]
    apart = [term for term in values if best and not best.covers(term) and term not in match.unmet]
    neighbours = [
        hit for hit in match.needed[1:] if best and hit.source is best.source and hit.record.group == best.record.group
    ]
    prose = bool(best and best.record.is_text and len(str(best.record)) > 80 and not best.record.group)

    def missing(kind: type, small: bool = False) -> bool:
        return any(isinstance(term.value, kind) and term.is_small == small for term in unmet)

    found = {
        "model": odds,
        "model_doubts": min(odds, 0),
        "model_contradiction": float(np.clip(contradiction - neutral, -3, 3)),
        "name_missing": missing(Name),
        "time_missing": missing(Moment),
        "number_missing": missing(Quantity),
        "small_number_missing": missing(Quantity, small=True),
        "value_in_no_source": any(term in values for term in novel),
        "value_has_look_alike": any(_has_look_alike(term, match) for term in unmet if term in values),
        "coverage": 1.0 if terms.negated else match.coverage,
        "words_in_no_source": math.log1p(sum(term.value is None for term in novel)),
        "share_in_no_source": sum(match.weights[term] for term in novel) / (sum(match.weights.values()) or 1),
        "values_in_one_record": len(values) > 1 and not apart and not any(term in match.unmet for term in values),
        "values_from_other_rows": bool(apart and neighbours),
        "value_under_named_field": bool(best and best.bound),
        "unit_assumed": any(how is Agreement.LOOSE for hit in match.needed for how, _ in hit.met.values()),
        "worked_out": any(calculation.explains for calculation in match.calculations),
        "negated": terms.negated,
        "denial_coverage": match.coverage if terms.negated else 0.0,
        "negation_differs": bool(best and terms.negated != bool(NEGATION.search(str(best.record)))),
        "sweeping": terms.universal or terms.exclusive,
        "ranking": bool(SUPERLATIVE.search(terms.wording)),
        "cause": claim.kind is Kind.ROOT_CAUSE,
        "action": claim.kind is Kind.ACTION,
        "step": claim.kind is Kind.RECOMMENDATION,
        "source_failed": bool(best and best.source.document.exit_status),
        "prose": prose,
        "length": math.log1p(len(terms.all)),
    }
    return {name: float(value) for name, value in found.items()}
