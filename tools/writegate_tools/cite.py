"""`cite`: tie claims to sources, with a proof if one is needed, before the draft is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Provenance, Verdict, judge, weakest
from writegate_tools import limits
from writegate_tools.advice import claim_result
from writegate_tools.english.claims import split_draft, tag_for
from writegate_tools.english.proofs import Proof
from writegate_tools.errors import InvalidInput, ProofError
from writegate_tools.evidence import Source
from writegate_tools.evidence.queries import run_query
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.examine import Examined, Progress, examine, open_inquiries
from writegate_tools.inquiry import Inquiry
from writegate_tools.results import Citation, Citations
from writegate_tools.runtime import Runtime
from writegate_tools.text.words import normalised

DEFAULT_SURFACE = "ticket"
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


@dataclass(frozen=True)
class _Opened:
    text: str
    inquiries: list[Inquiry]
    refusal: Citation | None = None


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
    number = await run_sync(runtime.task, task)
    seconds, started = runtime.settings.deadline, anyio.current_time()
    opened = []
    for request in requests:
        if request.query and anyio.current_time() - started > seconds:
            reason = f"the time limit of {seconds:g} s ran out before this query was run"
            opened.append(_Opened(request.claim, [], _bare(request.claim, Verdict.UNVERIFIED, reason, "send it again")))
        else:
            opened.append(await run_sync(_open, runtime, request, surface, number))
    seconds = max(seconds - int(anyio.current_time() - started), 0)
    inquiries = [inquiry for entry in opened for inquiry in entry.inquiries]
    examined, _ = await examine(inquiries, runtime.reviewer_for(surface), seconds, progress)
    results = [
        entry.refusal or await run_sync(_citation, entry.text, [e for e in examined if e.inquiry in entry.inquiries])
        for entry in opened
    ]
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.verdict))
    return Citations(**dict(worst), results=results)


def _open(runtime: Runtime, request: Request, surface: str, task: int) -> _Opened:
    draft = split_draft(request.claim, surface)
    text = draft.clean_text.strip()
    draft = replace(draft, claims=tuple(replace(claim, tags=claim.tags or request.sources) for claim in draft.claims))
    _, inquiries, _ = open_inquiries(runtime, draft, surface, task)
    if not inquiries or not (request.quote or request.query):
        return _Opened(text, inquiries)
    if not all(inquiry.reach.knows(key) for inquiry in inquiries for key in inquiry.claim.tags):
        # The gate names the unknown key, which says more than a quote that is not found.
        return _Opened(text, inquiries)
    cited = list(dict.fromkeys(source for inquiry in inquiries for source in inquiry.cited))
    if refusal := _refusal(request, text, cited, task):
        return _Opened(text, [], refusal)
    proof = Proof(normalised(text), request.sources, request.quote, request.query)
    runtime.ledger.add_proof(task, proof)
    resolved = inquiries[0].reach.resolved(proof)
    return _Opened(text, [replace(inquiry, proofs=[*inquiry.proofs, resolved]) for inquiry in inquiries])


def _refusal(request: Request, text: str, cited: Sequence[Source], task: int) -> Citation | None:
    """A quote that is not there, or a query that does not run, is not kept."""
    try:
        if request.quote:
            locate_quote(request.quote, cited)
    except ProofError as error:
        fix = "copy the words exactly as the source has them, or drop the claim"
        return _bare(text, Verdict.UNSUPPORTED, str(error), fix)
    try:
        if request.query:
            run_query(request.query, [source for source in cited if source.task in (task, None)])
    except ProofError as error:
        return _bare(text, Verdict.UNVERIFIED, str(error), "correct the query")
    return None


def _bare(text: str, verdict: Verdict, reason: str, fix: str) -> Citation:
    return Citation(cited=text, verdict=verdict, provenance=Provenance.KNOWLEDGE, evidence=[], reason=reason, fix=fix)


def _citation(text: str, examined: Sequence[Examined]) -> Citation:
    if not examined:
        return _bare(
            text, Verdict.UNVERIFIED, "this states no fact, so there is nothing to cite", "write it without a tag"
        )
    standing = examined[0].inquiry.standing
    findings = [standing.finding(entry.inquiry.claim, entry.report) for entry in examined]
    judgements = judge(findings, standing.surface, standing.policy).judgements
    parts = [claim_result(*entry) for entry in zip(examined, findings, judgements, strict=True)]
    worst = min(parts, key=lambda part: _WORST_FIRST.index(part.verdict))
    tags = (entry.inquiry.tags_for(part.sources) for entry, part in zip(examined, parts, strict=True))
    keys = dict.fromkeys(key for some in tags for key in some)
    body = text.rstrip(".。!")
    return Citation(
        cited=f"{body} {tag_for(keys)}{text[len(body) :]}"
        if worst.verdict in (Verdict.SUPPORTED, Verdict.WEAK)
        else text,
        verdict=worst.verdict,
        provenance=weakest(part.provenance for part in parts),
        evidence=list(dict.fromkeys(piece for part in parts for piece in part.evidence)),
        reason=f"`{worst.text}`: {worst.reason}" if len(parts) > 1 and worst.blocking else worst.reason,
        fix=worst.fix,
    )
