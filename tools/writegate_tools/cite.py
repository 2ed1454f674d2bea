"""`cite`: tie claims to sources, with a proof if one is needed, before the draft is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Provenance, Verdict, weakest
from writegate_tools import limits
from writegate_tools.draft.tags import tag_for
from writegate_tools.errors import InvalidInput, ProofError
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.evidence.queries import run_query
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.results import Citation, Citations, ClaimResult
from writegate_tools.runtime import Runtime
from writegate_tools.submission import Submission
from writegate_tools.text.words import normalised
from writegate_tools.verify_write import Progress, check, submit

DEFAULT_SURFACE = "ticket"
_CLAIMS_AT_ONCE = 4
_WORST_FIRST = (
    Verdict.CONTRADICTED,
    Verdict.UNSUPPORTED,
    Verdict.WEAK,
    Verdict.UNVERIFIED,
    Verdict.GUESS,
    Verdict.SUPPORTED,
)


@dataclass(frozen=True)
class Request:
    claim: str
    sources: tuple[str, ...] = ()
    quote: str = ""
    query: str = ""


async def cite(
    runtime: Runtime, requests: Sequence[Request], surface: str = "", task: str = "", progress: Progress | None = None
) -> Citations:
    surface = surface or DEFAULT_SURFACE
    runtime.require_surface(surface)
    if not 0 < len(requests) <= limits.CLAIMS_IN_CITE:
        raise InvalidInput(f"give at least one claim, and no more than the limit of {limits.CLAIMS_IN_CITE}")
    limits.require_within("the claims", "".join(request.claim for request in requests), limits.DRAFT_BYTES)
    for request in requests:
        limits.require_within("a quote or query", request.quote + request.query, limits.PROOF_BYTES)
        if not request.claim.strip():
            raise InvalidInput("a claim is empty")
    number, seconds = await run_sync(runtime.task, task), runtime.settings.deadline
    ends = anyio.current_time() + seconds
    opened: list[Submission | Citation] = []
    for request in requests:
        if request.query and anyio.current_time() > ends:
            reason = f"the time limit of {seconds:g} s ran out before this query was run"
            opened.append(_bare(request.claim, Verdict.UNVERIFIED, reason, "send it again"))
        else:
            opened.append(await run_sync(_open, runtime, request, surface, number))
    done = {at: entry for at, entry in enumerate(opened) if isinstance(entry, Citation)}
    turns = anyio.Semaphore(_CLAIMS_AT_ONCE)

    async def settle(at: int, submission: Submission) -> None:
        async with turns:
            left = max(round(ends - anyio.current_time(), 1), 0)
            done[at] = _citation(submission, (await check(submission, runtime.reviewer_for(surface), left)).claims)
        if progress:
            await progress(len(done), len(opened), f"{len(done)} of {len(opened)} claims checked")

    async with anyio.create_task_group() as tasks:
        for at, entry in enumerate(opened):
            if isinstance(entry, Submission):
                tasks.start_soon(settle, at, entry)
    results = [done[at] for at in range(len(opened))]
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.verdict))
    return Citations(**dict(worst), results=results)


def _open(runtime: Runtime, request: Request, surface: str, task: int) -> Submission | Citation:
    submission = submit(runtime, request.claim, surface, task, request.sources)
    draft, visible = submission.draft, submission.visible
    # The gate names an unknown key, which says more than a quote that is not found.
    if not draft.parts or not (request.quote or request.query) or not all(map(visible.knows, draft.keys)):
        return submission
    text = draft.clean_text.strip()
    cited = list(dict.fromkeys(source for part in draft.parts for source in submission.cited(part.tags)))
    if refusal := _refusal(request, text, cited, task):
        return refusal
    proof = Proof(normalised(text), request.sources, request.quote, request.query)
    runtime.ledger.add_proof(task, proof)
    return replace(submission, proofs=[*submission.proofs, visible.resolved(proof)])


def _refusal(request: Request, text: str, cited: Sequence[Source], task: int) -> Citation | None:
    """A quote that is not there, or a query that does not run, is not kept."""
    try:
        if request.quote:
            locate_quote(request.quote, cited)
    except ProofError as error:
        return _bare(text, Verdict.UNSUPPORTED, str(error), "copy the words exactly as the source has them")
    try:
        if request.query:
            run_query(request.query, [source for source in cited if source.task in (task, None)])
    except ProofError as error:
        return _bare(text, Verdict.UNVERIFIED, str(error), "correct the query")
    return None


def _bare(text: str, verdict: Verdict, reason: str, fix: str) -> Citation:
    return Citation(cited=text, verdict=verdict, provenance=Provenance.KNOWLEDGE, evidence=[], reason=reason, fix=fix)


def _citation(submission: Submission, claims: Sequence[ClaimResult]) -> Citation:
    text = submission.draft.clean_text.strip()
    if not claims:
        reason = "this states no fact, so there is nothing to cite"
        return _bare(text, Verdict.UNVERIFIED, reason, "write it without a tag")
    worst = min(claims, key=lambda claim: _WORST_FIRST.index(claim.verdict))
    tags = (submission.tags_for(claim.sources, submission.tags_at(claim.start, claim.end)) for claim in claims)
    keys = dict.fromkeys(key for some in tags for key in some)
    body, is_shown = text.rstrip(".。!"), keys and worst.verdict in (Verdict.SUPPORTED, Verdict.WEAK)
    return Citation(
        cited=f"{body} {tag_for(keys)}{text[len(body) :]}" if is_shown else text,
        verdict=worst.verdict,
        provenance=weakest(claim.provenance for claim in claims),
        evidence=list(dict.fromkeys(piece for claim in claims for piece in claim.evidence)),
        reason=f"`{worst.text}`: {worst.reason}" if len(claims) > 1 and worst.blocking else worst.reason,
        fix=worst.fix,
    )
