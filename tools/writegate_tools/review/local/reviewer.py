"""The local reviewer. It passes what it is reliable on, refutes only by code, and is unsure of the rest."""

import json
from dataclasses import replace
from pathlib import Path

from anyio.from_thread import check_cancelled
from anyio.to_thread import run_sync

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report, claims_of
from writegate_tools.english.matching import Match
from writegate_tools.english.matching.match import ranked_hits
from writegate_tools.english.proofs import offer_for, pointed_at
from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.finding import ClaimFinding, Findings
from writegate_tools.results import NotAClaim
from writegate_tools.review.loading import Loading
from writegate_tools.review.local import work_reports
from writegate_tools.review.local.checks import run_checks
from writegate_tools.review.local.checks.newer_reading import later_readings, precedence
from writegate_tools.review.local.combiner import load_combiner
from writegate_tools.review.local.limits import BETTER_REVIEWER, NOTHING_FOUND, beyond_the_model, is_english, lacking
from writegate_tools.review.local.misreadings import misreading, without_instructions
from writegate_tools.review.local.model import EntailmentModel, Scores
from writegate_tools.review.local.partial_source import only_a_part
from writegate_tools.review.local.premise import hypothesis, premise
from writegate_tools.review.local.signals import is_mostly_new, signals
from writegate_tools.review.local.weights import ADAPTER, BASE_REVISION, adapter_id
from writegate_tools.review.reviewer import Memo, fingerprint
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened

_REWORD = (
    f"say it in a short sentence in the source's own words, or say that you could not verify it; {BETTER_REVIEWER}"
)


class LocalReviewer:
    repair = "check the network to huggingface.co, or name a folder that has the model with --model-dir"

    def __init__(self, memo: Memo, folder: Path | None = None, thresholds: Path | None = None) -> None:
        self._memo = memo
        self._model = Loading("the local model", lambda: EntailmentModel(folder, ADAPTER))
        self.combiner = load_combiner(thresholds)
        self.name = f"local:{folder or BASE_REVISION[:8]}+{adapter_id(ADAPTER)}"

    def start(self) -> None:
        self._model.start()

    async def ready(self) -> None:
        await self._model.result()

    @property
    def is_loaded(self) -> bool:
        return self._model.is_done

    async def review(self, submission: Submission, found: Findings) -> None:
        claims, waiting = await run_sync(claims_of, submission, abandon_on_cancel=True), []
        found.not_claims += claims.not_claims
        for context in [c for c in claims.contexts if not found.refused_by_the_gate(c.claim.start, c.claim.end)]:
            if await run_sync(work_reports.owns_up_rightly, context, abandon_on_cancel=True):
                found.not_claims.append(NotAClaim(start=context.claim.start, end=context.claim.end, reason="owns up"))
            elif settled := await run_sync(_settled_by_code, context, abandon_on_cancel=True):
                found.claims.append(settled)
            else:
                waiting.append(context)
        for context in waiting:
            model = await self._model.result()
            found.claims.append(await run_sync(self._finding, model, context, abandon_on_cancel=True))

    async def signals(self, match: Match) -> dict[str, float] | None:
        scores = await run_sync(self._scores, await self._model.result(), match)
        return signals(match, scores) if scores else None

    def _finding(self, model: EntailmentModel, context: ClaimContext) -> ClaimFinding:
        if not is_english(context.terms.wording):
            fix = f"write it in English or in the source's exact words; {BETTER_REVIEWER}"
            return context.finding(Report(Outcome.UNSURE, "the local reviewer reads English only", fix=fix))
        # Sources that meet the bar come first, so that a weak one which says the same does no harm.
        first = context.match if context.claim.guess else context.strong_match
        proved, problem = pointed_at(context.proofs, context.terms, context.current, first.sources)
        weaker = context.match if context.match.coverage > first.coverage else None
        reports = []
        for match in filter(None, (first, proved, weaker)):
            reports.append(self._report(model, context, match))
            if reports[-1].outcome is Outcome.SUPPORTED:
                return context.finding(reports[-1])
        found = context.finding(reports[0])
        if problem:
            found = replace(found, reason=f"{found.reason}; the proof that was given does not count: {problem}")
        if found.fix:
            return found
        if context.proofs or not (offer := offer_for(first)):
            return replace(found, fix=_REWORD)
        sources = context.submission.tags_for(offer.sources, context.claim.tags)
        return replace(found, offer=offer.model_copy(update={"sources": sources}))

    def _report(self, model: EntailmentModel, context: ClaimContext, match: Match) -> Report:
        match = without_instructions(context, match)
        if part := only_a_part(context, match):
            return part
        if not match.evidence:
            return Report(Outcome.UNSURE, NOTHING_FOUND, fix=_REWORD)
        nearest = match.evidence[0]
        shown = (
            f"{nearest.key} has `{shortened(nearest.quote.strip('= '))}`"
            if nearest.quote
            else f"{nearest.key} is empty"
        )
        if limit := beyond_the_model(match):
            shown += "".join(f"; {calculation.text}" for calculation in match.calculations)
            return Report(Outcome.UNSURE, f"{limit}; the nearest: {shown}", match.evidence, _REWORD)
        if (scores := self._scores(model, match)) is None:
            fix = f"split it into shorter sentences; {BETTER_REVIEWER}"
            return Report(
                Outcome.UNSURE, "the claim and its evidence are longer than the local model can read", fix=fix
            )
        found = signals(match, scores)
        chance, thresholds = self.combiner.chance(found), self.combiner.thresholds
        if chance >= thresholds.supported and not is_mostly_new(match, found):
            shown += "".join(f"; {calculation.text}" for calculation in match.calculations if calculation.explains)
            doubt = misreading(context, match.evidence) or self._disputed(model, context, match)
            return doubt or Report(Outcome.SUPPORTED, shown, match.evidence)
        shown += "".join(f"; {calculation.text}" for calculation in match.calculations)
        if chance >= thresholds.refuted:
            return Report(Outcome.UNSURE, f"the local reviewer cannot tell{lacking(match)}: {shown}", match.evidence)
        seems = "seem to say otherwise" if scores[2] > scores[1] else "seem not to show this"
        fix = f"correct it if it is wrong; if not, {_REWORD}"
        return Report(Outcome.UNSURE, f"the sources {seems}{lacking(match)}: {shown}", match.evidence, fix)

    def _scores(self, model: EntailmentModel, match: Match) -> Scores | None:
        check_cancelled()
        pair = premise(match), hypothesis(match.terms)
        key = fingerprint(self.name, *pair)
        if kept := self._memo.recall(key):
            entailment, neutral, contradiction = json.loads(kept)
            return entailment, neutral, contradiction
        if scores := model.scores(*pair):
            self._memo.remember(key, json.dumps(scores))
        return scores

    def _disputed(self, model: EntailmentModel, context: ClaimContext, match: Match) -> Report | None:
        """Another reading, no older or weaker, that speaks of the same thing and seems to say otherwise."""
        if not context.claim.present or not match.covering:
            return None
        # No reading can dispute what a change is.
        if (best := match.covering[0]).record.group == CHANGES:
            return None
        later = [hit for s in later_readings(context, best.source)[-3:] for hit in ranked_hits(context.terms, [s])[:1]]
        for hit in dict.fromkeys([*match.ranked[:6], *later]):
            is_rival = hit.source is not best.source and hit.source.is_reading and hit.record.is_text
            differs = best.met.keys() - hit.met.keys()
            if not is_rival or len(differs) > 1 or len(hit.met) < max(len(best.met) - 1, 1) or best.asked - hit.asked:
                continue
            if hit.record.group or precedence(context, hit.source, best.source) < 0:
                continue
            scores = self._scores(model, replace(match, ranked=(hit,), covering=(hit,), calculations=()))
            if scores and scores[2] == max(scores):
                reason = f"{best.source.key} supports it, but {hit.source.key} has `{shortened(hit.evidence.quote)}`"
                fix = "read it again, or report both readings"
                return Report(Outcome.UNSURE, reason, (hit.evidence, best.evidence), fix)
        return None


def _settled_by_code(context: ClaimContext) -> ClaimFinding | None:
    if report := work_reports.check(context):
        return context.finding(report, "gate")
    if (report := run_checks(context)) and report.outcome is Outcome.SUPPORTED and not context.names_only:
        report = misreading(context, report.evidence) or report
    return context.finding(report, "gate") if report else None
