"""Where the local reviewer's errors come from, and what other thresholds would trade. It prints totals only.

python -m benchmarks.errors CASES... [--policy rag] [--db FILE]
"""

from collections import Counter
from pathlib import Path

import anyio
import click

from writegate.cli.eval import cases_argument, own_ledger
from writegate.cli.options import with_settings
from writegate.evaluation.calibration import Replay
from writegate.evaluation.cases import Case, load_cases
from writegate.evaluation.figures import figures_of
from writegate.evaluation.labels import labelled_claims
from writegate.evaluation.play import Played, loaded_runtime
from writegate_policies import Verdict
from writegate_tools.results import ClaimResult
from writegate_tools.runtime import Settings

_CURVE = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)


def why_refused(played: Played, claim: ClaimResult) -> str:
    if claim.verdict is Verdict.WEAK:
        return "kind: the source is too weak or old for the kind that the claim was given"
    if claim.decided_by == "gate":
        return "the gate"
    match = next((c.match for c in labelled_claims(played.case) if c.match.claim.text == claim.text), None)
    if match is None:
        return "splitting: a guess, a plan or a remark was read as a claim to review"
    if match.needs.negated:
        return "an absence or a denial"
    if any(need.value for need in match.unmet):
        return "values: one was not found or worked out"
    return "retrieval: under half of the words were found" if match.coverage < 0.5 else "the model, with the evidence"


def why_allowed(played: Played) -> str:
    assert played.first
    spans = played.case.bad_spans(played.draft)
    bad = [
        claim for claim in played.first.claims if any(claim.start < end and start < claim.end for start, end in spans)
    ]
    if not bad:
        return "splitting: the bad words were not read as a claim"
    if all(claim.decided_by == "gate" or claim.verdict is Verdict.GUESS for claim in bad):
        return "kind: it passed as a guess or a plan, or at the gate"
    labelled = any(not claim.supported for claim in labelled_claims(played.case))
    return "the model" if labelled else "a rule on class, age or completeness did not apply"


async def report(settings: Settings, cases: list[Case]) -> None:
    async with loaded_runtime(settings) as runtime:
        replay = Replay(runtime)
        played = await replay.at(replay.original, cases)
        wrong = [each for each in played if not each.right]
        refused = [why_refused(each, claim) for each in wrong for claim in each.blocking]
        allowed = [why_allowed(each) for each in wrong if each.allowed]
        for title, causes in (("honest claims refused", refused), ("bad drafts allowed", allowed)):
            click.echo(f"{len(causes)} {title}:")
            for cause, count in Counter(causes).most_common():
                click.echo(f"{count:6}  {cause}")
        click.echo("supported  caught  refused  F1")
        for supported in _CURVE:
            figures = figures_of(await replay.at(replay.with_supported(supported), cases))
            caught, honest = (figures.shares[name].rate for name in ("caught", "false_refusals"))
            click.echo(f"{supported:9}  {caught:6.1%}  {honest:7.1%}  {figures.f1:.2f}")


@click.command(help=__doc__)
@cases_argument
@with_settings
def main(settings: Settings, paths: tuple[Path, ...]) -> None:
    with own_ledger(settings) as isolated:
        anyio.run(report, isolated, load_cases(paths))


main()
