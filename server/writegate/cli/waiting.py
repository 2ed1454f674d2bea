"""Loading a reviewer before a verification's deadline starts, since a first download can take minutes."""

from dataclasses import dataclass

from writegate_tools.finding import Findings
from writegate_tools.review import ReviewerError
from writegate_tools.runtime import Runtime
from writegate_tools.submission import Submission


@dataclass(frozen=True)
class _Unavailable:
    """Stands in for a reviewer that did not load. A second try could run out of time, which would hide the cause."""

    name: str
    repair: str
    cause: str
    is_loaded = False

    def start(self) -> None:
        """There is nothing to load."""

    async def ready(self) -> None:
        raise ReviewerError(self.cause)

    async def review(self, submission: Submission, found: Findings) -> None:
        raise ReviewerError(self.cause)


def switch_off_reviewers(runtime: Runtime) -> None:
    """For a trial run, which sends nothing anywhere."""
    runtime.reviewers = {name: _Unavailable(name, "", "switched off") for name in runtime.reviewers}


async def load_reviewer(runtime: Runtime, surface: str) -> str | None:
    """Returns the cause of a failure. The gate still runs after one, and what it leaves open is `unverified`."""
    reviewer = runtime.reviewer_for(surface)
    try:
        await reviewer.ready()
    except ReviewerError as error:
        unavailable = _Unavailable(reviewer.name, reviewer.repair, str(error))
        runtime.reviewers |= {name: unavailable for name, other in runtime.reviewers.items() if other is reviewer}
        return unavailable.cause
    return None
