"""The three tools and the lineage, for async code."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from anyio.to_thread import run_sync

from writegate_tools import limits
from writegate_tools.cite import Request, cite
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.location import default_path, locate
from writegate_tools.lineage import Graph, Impact, graph_of_decision, graph_of_task, impact, retract
from writegate_tools.register_source import register_source
from writegate_tools.results import Citation, Registration, Verification
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write


class Opened:
    """The options are those of the command line. Make one and keep it, since it holds the reviewer's model."""

    def __init__(
        self,
        *,
        db: str | Path | None = None,
        policy: str | Path = "default",
        reviewer: str = "local",
        model_dir: str | Path | None = None,
        thresholds: str | Path | None = None,
        deadline: float = limits.VERIFICATION_SECONDS,
    ) -> None:
        if not deadline > 0:
            raise InvalidInput(f"`deadline` must be a number of seconds above 0, not {deadline}")
        files = (Path(name) if name else None for name in (model_dir, thresholds))
        ledger = locate(db) if db else default_path()
        self._runtime = Runtime(Settings(ledger, str(policy), reviewer, next(files), next(files), deadline))


class AsyncWritegate(Opened):
    async def ready(self) -> None:
        """Load the reviewers now, so that no verification spends its deadline on a download."""
        for reviewer in self._runtime.reviewers.values():
            await reviewer.ready()

    async def register_source(
        self, content: str, provenance: str, *, origin: str = "", observed_at: datetime | str = "", task: str = ""
    ) -> Registration:
        # In Python, a `datetime` without a zone is local time.
        observed = observed_at.astimezone().isoformat() if isinstance(observed_at, datetime) else observed_at
        return await register_source(self._runtime, content, provenance, origin, observed, task)

    async def cite(
        self,
        claim: str,
        *,
        sources: Sequence[str] = (),
        quote: str = "",
        query: str = "",
        surface: str = "",
        task: str = "",
    ) -> Citation:
        keys = (sources,) if isinstance(sources, str) else tuple(sources)
        return (await cite(self._runtime, [Request(claim, keys, quote, query)], surface, task)).results[0]

    async def verify_write(self, text: str, surface: str, *, task: str = "", footnotes: bool = False) -> Verification:
        return await verify_write(self._runtime, text, surface, task, footnotes=footnotes)

    async def graph(self, *, task: str = "", decision: str = "") -> Graph:
        """Of one decision, or else of the task."""
        if task and decision:
            raise InvalidInput("give `task` or `decision`, not both")
        return await run_sync(graph_of_decision if decision else graph_of_task, self._runtime.ledger, decision or task)

    async def impact(self, key: str) -> Impact:
        return await run_sync(impact, self._runtime.ledger, key)

    async def retract(self, key: str, reason: str = "") -> None:
        await run_sync(retract, self._runtime.ledger, key, reason, self._runtime.clock())
