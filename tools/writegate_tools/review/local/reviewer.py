"""Judging one claim with the local model."""

import json
import re
from dataclasses import replace
from pathlib import Path

from anyio.to_thread import run_sync

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, claims_of
from writegate_tools.english.matching import Match
from writegate_tools.english.proofs.offers import offer_for
from writegate_tools.english.report import Report
from writegate_tools.finding import ClaimFinding, Findings
from writegate_tools.results import NotAClaim
from writegate_tools.review.loading import Loading
from writegate_tools.review.local import work_reports
from writegate_tools.review.local.checks import run_checks
from writegate_tools.review.local.checks.newer_reading import precedence
from writegate_tools.review.local.combiner import load_combiner
from writegate_tools.review.local.model import EntailmentModel, Scores
from writegate_tools.review.local.premise import hypothesis, premise
from writegate_tools.review.local.signals import in_no_source, is_off_topic, may_be_invented, signals
from writegate_tools.review.local.weights import ADAPTER, BASE_REVISION, adapter_id
from writegate_tools.review.reviewer import Memo, fingerprint
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened
from writegate_tools.text.words import FUNCTION_WORDS, table, words

_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024fµ]")
_OTHER_LANGUAGES = table("""
    der das und ist nicht wurde sind mit auf le les est une des pas sont avec été el los las una está fue con por que
    não foi uma het een niet zijn il della non è sono jest nie się
""")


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

    def _finding(self, model: EntailmentModel, context: ClaimContext) -> ClaimFinding:
        report = self._report(model, context)
        found = context.finding(report)
        if report.outcome is not Outcome.SUPPORTED and (problems := context.checked_proofs.problems):
            found = replace(found, reason=f"{found.reason}; the proof that was given does not count: {problems[-1]}")
        if report.outcome is Outcome.UNSURE and not report.fix and (offer := offer_for(context.strong_match)):
            sources = context.standing.submission.tags_for(offer.sources, context.claim.tags)
            found = replace(found, offer=offer.model_copy(update={"sources": sources}))
        return found

    async def signals(self, match: Match) -> dict[str, float] | None:
        scores = await run_sync(self._scores, await self._model.result(), match)
        return signals(match, scores) if scores else None

    def _scores(self, model: EntailmentModel, match: Match) -> Scores | None:
        pair = premise(match), hypothesis(match.needs)
        key = fingerprint(self.name, *pair)
        if kept := self._memo.recall(key):
            entailment, neutral, contradiction = json.loads(kept)
            return entailment, neutral, contradiction
        if scores := model.scores(*pair):
            self._memo.remember(key, json.dumps(scores))
        return scores

    def _report(self, model: EntailmentModel, inquiry: ClaimContext) -> Report:
        if not _is_english(inquiry.needs.wording):
            fix = "write it in English or in the source's exact words, or have the operator choose an LLM reviewer"
            return Report(Outcome.UNSURE, "the local model reads English only", fix=fix)
        # Sources that meet the bar come first, so that a weak one which says the same does no harm.
        first = inquiry.strong_match if inquiry.usable and not inquiry.claim.guess else inquiry.match
        report = self._judge(model, first)
        if report.outcome is not Outcome.SUPPORTED and (proved := inquiry.proof_match):
            second = self._judge(model, proved)
            report = second if second.outcome is Outcome.SUPPORTED else report
        if report.outcome is not Outcome.SUPPORTED and inquiry.match.coverage > first.coverage:
            weaker = self._judge(model, inquiry.match)
            report = weaker if weaker.outcome is Outcome.SUPPORTED else report
        if (
            report.outcome is Outcome.CONTRADICTED
            and (inquiry.claim.guess or inquiry.claim.hedged)
            and first.coverage < 0.75
        ):
            # A guess goes beyond the sources by its nature, and the model often takes that for a contradiction.
            return replace(report, outcome=Outcome.UNSUPPORTED)
        return self._disputed(model, inquiry, first) or report if report.outcome is Outcome.SUPPORTED else report

    def _judge(self, model: EntailmentModel, match: Match) -> Report:
        if not match.evidence:
            return Report(Outcome.UNSUPPORTED, "no source has anything on this")
        scores = self._scores(model, match)
        if scores is None:
            fix = "split it into shorter sentences, each with a tag"
            return Report(
                Outcome.UNSURE, "the claim and its evidence are longer than the local model can read", fix=fix
            )
        found = signals(match, scores)
        chance, thresholds = self.combiner.chance(found), self.combiner.thresholds
        nearest = match.evidence[0]
        shown = f"{nearest.key} has `{shortened(nearest.quote)}`" if nearest.quote else f"{nearest.key} is empty"
        shown += "".join(
            f"; {working.text}" for working in match.workings if working.explains or chance < thresholds.supported
        )
        sure = chance >= thresholds.supported and not is_off_topic(match)
        if (sure or (match.is_proved and chance >= thresholds.with_proof)) and not may_be_invented(match, found):
            return Report(Outcome.SUPPORTED, shown, match.evidence)
        lacking = [] if match.needs.negated else sorted(in_no_source(match), key=lambda need: need.value is None)
        gap = f"no source has {', '.join(f'`{need.text.strip(chr(96))}`' for need in lacking[:4])}; " if lacking else ""
        if chance >= thresholds.refuted:
            return Report(Outcome.UNSURE, f"the reviewer is not sure: {gap}{shown}", match.evidence)
        if scores[2] > scores[1] and match.coverage >= 0.5:
            return Report(Outcome.CONTRADICTED, f"{gap}{shown}", match.evidence)
        return Report(
            Outcome.UNSUPPORTED, f"{gap or 'the sources do not say so; '}the nearest: {shown}", match.evidence
        )

    def _disputed(self, model: EntailmentModel, inquiry: ClaimContext, match: Match) -> Report | None:
        """Another reading, no older or weaker, that speaks of the same thing in running text and says otherwise."""
        if not inquiry.claim.present or not match.covering:
            return None
        best = match.covering[0]
        for hit in match.ranked[:6]:
            rivals = (
                hit.source is not best.source and hit.source.is_reading and hit.record.is_text and not hit.record.group
            )
            differs = best.met.keys() - hit.met.keys()
            if not rivals or len(differs) > 1 or len(hit.met) < max(len(best.met) - 1, 1) or best.asked - hit.asked:
                continue
            alone = replace(match, ranked=(hit,), covering=(hit,), workings=())
            order = precedence(inquiry, hit.source, best.source)
            if order >= 0 and self._judge(model, alone).outcome is Outcome.CONTRADICTED:
                reason = f"{best.source.key} supports it, but {hit.source.key} has `{shortened(hit.evidence.quote)}`"
                fix = "read it again and register the new output, or report both readings"
                return Report(
                    Outcome.CONTRADICTED if order else Outcome.UNSURE, reason, (hit.evidence, best.evidence), fix
                )
        return None


def _settled_by_code(context: ClaimContext) -> ClaimFinding | None:
    report = work_reports.check(context) or run_checks(context)
    return context.finding(report, "gate") if report else None


def _is_english(wording: str) -> bool:
    letters = sum(character.isalpha() for character in wording)
    said = [word.lower() for word in words(wording)]
    foreign, english = (sum(word in known for word in said) for known in (_OTHER_LANGUAGES, FUNCTION_WORDS))
    return 4 * len(_OTHER_SCRIPT.findall(wording)) <= letters and foreign <= english
