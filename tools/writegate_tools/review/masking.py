"""A language model sees sources as the ledger stored them, masked. Claims come straight from the draft."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from anyio.to_thread import run_sync

from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report
from writegate_tools.review.masked_claims import masked_claim
from writegate_tools.review.reviewer import Deliver, Reviewer
from writegate_tools.secrets.masks import Masks


class MaskingReviewer:
    def __init__(self, reviewer: Reviewer, masks_for: Callable[..., Masks]) -> None:
        self._reviewer, self._masks_for = reviewer, masks_for
        self.name, self.repair = reviewer.name, reviewer.repair

    def start(self) -> None:
        self._reviewer.start()

    async def ready(self) -> None:
        await self._reviewer.ready()

    async def review(self, inquiries: Sequence[Inquiry], deliver: Deliver) -> None:
        originals = await run_sync(self._masked, inquiries, abandon_on_cancel=True)

        async def deliver_original(inquiry: Inquiry, report: Report) -> None:
            await deliver(originals[inquiry], report)

        await self._reviewer.review(list(originals), deliver_original)

    def _masked(self, inquiries: Sequence[Inquiry]) -> dict[Inquiry, Inquiry]:
        claims = [inquiry.claim for inquiry in inquiries]
        texts = (text for claim in claims for text in (claim.text, claim.statement, claim.context))
        masks = self._masks_for(*texts, task=inquiries[0].standing.task)
        return {replace(i, claim=masked_claim(i.claim, masks)) if masks.found else i: i for i in inquiries}
