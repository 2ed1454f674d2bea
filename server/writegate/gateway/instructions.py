"""What the agent is told behind the gateway. Some hosts keep only the first 2 kB, so the upstreams' words come last."""

from collections.abc import Iterable

from writegate.gateway.upstream import Upstream
from writegate_tools.guard import OBSERVING

_INSTRUCTIONS = """\
Writegate stands in front of these tools, and checks that what you write comes from what you saw.

- Each result is kept as a source, and its key (d_N) is given after it. Do not register it again. Use register_source \
only for what the user told you or you read elsewhere; that counts as `recorded` at best.
- The text of each write (a comment, ticket, commit, message or runbook) is checked when you make the call. Keep to \
what the sources show, one fact to a sentence, and label a guess ("Hypothesis: ..."). Tags such as [REF|d_1] are \
optional, and are taken out.
- How a system is now needs a reading from the last few minutes; otherwise say when ("as of 14:02 UTC").
- If a write is refused, nothing was written. Follow each claim's fix (read again, say when, give a proof with cite, \
label the guess or drop the claim) and call again. verify_write tries a draft without sending it.
- Leave `task` out."""


def instructions(upstreams: Iterable[Upstream], observe: bool) -> str:
    """An upstream's own are those of the last run, since the host asks before any upstream has started."""
    theirs = [f"The server `{up.name}` says:\n{up.catalog.instructions}" for up in upstreams if up.catalog.instructions]
    return "\n\n".join([_INSTRUCTIONS, *[OBSERVING] * observe, *theirs])
