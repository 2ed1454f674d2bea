"""Loading a reviewer before a verification's deadline starts, since a first download can take minutes."""

from writegate_tools.review import ReviewerError
from writegate_tools.runtime import Runtime


async def load_reviewer(runtime: Runtime, surface: str) -> str | None:
    """Returns the cause of a failure. Code still decides what it can after one, and the rest is `unverified`."""
    reviewer = runtime.reviewer_for(surface)
    try:
        await reviewer.ready()
    except ReviewerError as error:
        return str(error)
    return None
