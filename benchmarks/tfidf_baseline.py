"""The baseline: refuse a draft if one of its sentences is like no line of its sources, by TF-IDF cosine.

    python benchmarks/tfidf_baseline.py --fit benchmarks/cases/tune OTHER_CASES

It knows nothing of classes, ages or tags, and has no `unverified`.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from sklearn.feature_extraction.text import TfidfVectorizer

from writegate.cli.eval import cases_argument
from writegate.evaluation.cases import Case, load_cases, sampled
from writegate.evaluation.figures import Figures, Share, broken_down
from writegate.evaluation.tables import measurement_text
from writegate_tools.draft.tags import TAG
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.text.sentences import sentence_spans

Span = tuple[int, int]


@dataclass(frozen=True)
class Scored:
    case: Case
    cosines: dict[Span, float]
    """For each sentence, with the line that is most like it."""

    def refused_at(self, threshold: float) -> list[Span]:
        return [span for span, cosine in self.cosines.items() if cosine <= threshold]


@click.command(help=__doc__)
@cases_argument
@click.option("--fit", multiple=True, required=True, type=Path, help="Cases that set the threshold. May be repeated.")
@click.option("--catch", type=click.FloatRange(0, 1, min_open=True), default=0.9, show_default=True)
@click.option("--sample", type=click.IntRange(1), help="Measure the cases that `writegate eval --sample` plays.")
@click.option("--json", "as_json", is_flag=True)
def main(paths: tuple[Path, ...], fit: tuple[Path, ...], catch: float, sample: int | None, as_json: bool) -> None:
    threshold = _threshold([_scored(case) for case in load_cases(fit) if case.expect == "block"], catch)
    results = [(case, _scored(case)) for case in sampled(load_cases(paths), sample)]
    measurement = broken_down(results, lambda group: _figures(group, threshold))
    if as_json:
        click.echo(json.dumps({"threshold": threshold, **measurement.as_json()}))
    else:
        click.echo(f"{measurement_text(measurement)}\n\nA sentence is refused at a cosine of {threshold:.3f} or less.")


def _sentences(text: str) -> Iterator[Span]:
    offset = 0
    for line in text.splitlines(keepends=True):
        yield from ((offset + start, offset + end) for start, end in sentence_spans(line))
        offset += len(line)


def _scored(case: Case) -> Scored:
    vectorizer = TfidfVectorizer(token_pattern=r"\w+")
    words = vectorizer.build_tokenizer()
    text = TAG.sub(lambda tag: " " * len(tag[0]), case.text)
    sentences = {(start, end): text[start:end] for start, end in _sentences(text) if words(text[start:end])}
    lines = [line for s in case.sources for line in (s.origin, *s.content.splitlines()) if words(line)]
    if not (sentences and lines):
        return Scored(case, dict.fromkeys(sentences, 0.0))
    # Fitted to the sentences too, or a word that no source has would cost nothing.
    vectors = vectorizer.fit_transform([*sentences.values(), *lines])
    best = (vectors[: len(sentences)] @ vectors[len(sentences) :].T).max(axis=1).toarray().ravel()
    return Scored(case, dict(zip(sentences, best.tolist(), strict=True)))


def _threshold(bad: Sequence[Scored], catch: float) -> float:
    """The lowest that refuses this share of the bad drafts."""
    weakest = sorted(min(scored.cosines.values()) for scored in bad if scored.cosines)
    for count, cosine in enumerate(weakest, 1):
        if count / len(bad) >= catch:
            return cosine
    raise InvalidInput("the cases given to --fit have too few bad drafts with words in them")


def _figures(group: Sequence[Scored], threshold: float) -> Figures:
    bad = [scored for scored in group if scored.case.expect == "block"]
    caught = Share.of(bool(scored.refused_at(threshold)) for scored in bad)
    refused = Share.of(bool(scored.refused_at(threshold)) for scored in group if scored.case.expect == "allow")
    named = Share.of(
        scored.case.overlaps_bad_words(scored.case.text, spans)
        for scored in bad
        if (spans := scored.refused_at(threshold)) and (scored.case.bad or scored.case.spans)
    )
    shares = {"caught": caught, "false_refusals": refused, "bad_blocked": caught, "honest_blocked": refused}
    return Figures(len(group), shares | {"named": named}, errors=0, median_ms=None)


if __name__ == "__main__":
    try:
        main()
    except WritegateError as error:
        raise SystemExit(f"error: {error}") from error
