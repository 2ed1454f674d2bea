"""A trial run of a scan, which sends nothing anywhere and shows how much a real one would."""

from dataclasses import dataclass

from writegate_tools.finding import Findings
from writegate_tools.review import ReviewerError
from writegate_tools.runtime import Runtime
from writegate_tools.submission import Submission


@dataclass(frozen=True)
class _SwitchedOff:
    name: str
    repair = ""
    is_loaded = True

    def start(self) -> None:
        """There is nothing to load."""

    async def ready(self) -> None:
        """There is nothing to wait for."""

    async def review(self, submission: Submission, found: Findings) -> None:
        raise ReviewerError("switched off")


def switch_off_reviewers(runtime: Runtime) -> None:
    runtime.reviewers = {name: _SwitchedOff(name) for name in runtime.reviewers}
