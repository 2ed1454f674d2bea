"""`register_source`: keep what the agent saw, and give it a key."""

from datetime import datetime, timedelta

from anyio.to_thread import run_sync

from writegate_policies import Provenance, class_at, fresh_until
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import read_document
from writegate_tools.evidence.query_tables import describe_tables
from writegate_tools.ledger.agent_reports import tagged_keys, visible_sources
from writegate_tools.results import CLASSES, REPORT, Registration
from writegate_tools.runtime import Runtime


async def register_source(
    runtime: Runtime, content: str, provenance: str, origin: str = "", observed_at: str = "", task: str = ""
) -> Registration:
    limits.require_within("the source", content, limits.SOURCE_BYTES)
    limits.require_within("`origin`", origin, limits.ORIGIN_BYTES)
    if provenance not in (*CLASSES, REPORT):
        raise InvalidInput(
            f"`{provenance[:80]}` is not a class that a source can have; the classes are {', '.join(CLASSES)}"
            f", and `{REPORT}` is for a sub-agent's report"
        )
    if provenance == REPORT and not content.strip():
        raise InvalidInput("the report is empty")
    if not content.strip() and not origin.strip():
        raise InvalidInput(
            "the source is empty and has no `origin`; an empty result is evidence only with what was asked"
        )
    now = runtime.clock()
    observed = _observed(observed_at, now) if observed_at else now

    def store() -> Registration:
        # Read first, so that a source which is refused is not stored.
        read_document(content, origin).require_within_depth()
        number = runtime.task(task)
        source = runtime.ledger.add_source(number, content, Provenance(provenance), origin, observed)
        observation, policy = source.observation(number), runtime.policy_for(number)
        return Registration(
            key=source.key,
            provenance=class_at(observation, policy, now, about_now=True),
            acquired=source.acquired,
            fresh_until=fresh_until(observation, policy),
            partial=source.document.partial_because,
            tables=describe_tables(source),
        )

    if provenance == REPORT:
        return await run_sync(lambda: store_report(runtime, runtime.task(task), content, origin, observed))
    return await run_sync(store)


def store_report(
    runtime: Runtime, task: int, content: str, origin: str, observed_at: datetime, *, declared: bool = True
) -> Registration:
    # The class is never used. It is the weakest, in case some reader of the ledger takes the report for a source.
    ledger = runtime.ledger
    report = ledger.add_source(task, content, Provenance.MEMORY, origin, observed_at, declared=declared, is_report=True)
    reach = visible_sources(ledger, task, [report], ())
    standing = {key for key in reach.reports[report.key] if reach.knows(key)}
    return Registration(
        key=report.key,
        provenance=REPORT,
        acquired=report.acquired,
        fresh_until=None,
        partial=None,
        tables=[],
        cites=list(reach.routes([report.key])),
        dead_tags=[key for key in tagged_keys(report.content) if key not in standing],
    )


def _observed(text: str, now: datetime) -> datetime:
    try:
        written = datetime.fromisoformat(text.strip().upper())
        observed = (written if written.tzinfo else written.replace(tzinfo=now.tzinfo)).astimezone(now.tzinfo)
    except (ValueError, OverflowError) as error:
        raise InvalidInput(
            f"`observed_at` is not an ISO 8601 time: `{text[:80]}`; write it like 2026-03-10T14:02:00Z"
        ) from error
    if observed > now + timedelta(seconds=limits.CLOCK_SKEW_SECONDS):
        current = now.isoformat(timespec="seconds")
        raise InvalidInput(f"`observed_at` is in the future: it is now {current}; give the zone, or leave it out")
    return min(observed, now)
