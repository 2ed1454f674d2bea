"""Keeping what Writegate saw itself. Nobody can send it again, so past a limit as much is kept as fits."""

from datetime import timedelta

from writegate_policies import Provenance, class_at, fresh_until
from writegate_tools import limits
from writegate_tools.guard.never_captured import LEFT_OUT, private_paths, without_private_parts
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.expiry import expire
from writegate_tools.ledger.traces import keep_traces
from writegate_tools.results import Registration
from writegate_tools.runtime import Runtime

SET_ASIDE = 200
"""How many of its oldest sources a full task gives up at a time."""
ORIGIN_CHARACTERS = 2_000
_CUT = "\n[output truncated: its middle is over the limit for a source]\n"


class Capture(Registration):
    notice: str = ""
    """What the agent should know about how this was kept, if anything."""


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def fitted(text: str) -> str:
    """The start and the end, since a run has its totals last."""
    data = storable(text).encode()
    if len(data) <= limits.SOURCE_BYTES:
        return data.decode()
    half = limits.SOURCE_BYTES // 2 - len(_CUT)
    start, end = data[:half].decode(errors="ignore"), data[-half:].decode(errors="ignore")
    # Half a line could be half a number.
    return (start.rpartition("\n")[0] or start) + _CUT + (end.partition("\n")[2] or end)


def store(runtime: Runtime, task: int, label: str, content: str, provenance: Provenance, origin: str) -> Capture:
    content, origin, notices = fitted(content), storable(origin), []
    content, origin = _without_private_files(runtime, task, content, origin)
    if LEFT_OUT in content:
        notices.append("What came from a path in the policy's `files.never_captured` was not kept.")
    if len(origin) > ORIGIN_CHARACTERS:
        # Half a secret would not be recognised.
        origin = runtime.ledger.masked(origin, task)
        origin = f"{origin[: ORIGIN_CHARACTERS // 2]} … {origin[-ORIGIN_CHARACTERS // 2 :]}"
    if _CUT in content:
        notices.append(f"It is over the limit of {limits.described(limits.SOURCE_BYTES)}, so its middle was not kept.")
    if _make_room(runtime.ledger, task, label):
        notices.append(
            f"The task reached {limits.SOURCES_IN_TASK:,} sources, so its {SET_ASIDE} oldest readings were set aside; "
            "read again whatever you still need from them."
        )
    now, days = runtime.clock(), runtime.policy.guard.keep_days
    expire(runtime.ledger, now)
    expires_at = now + timedelta(days=days) if days else None
    source = runtime.ledger.add_source(task, content, provenance, origin, now, declared=False, expires_at=expires_at)
    observation = source.observation(task)
    return Capture(
        key=source.key,
        provenance=class_at(observation, runtime.policy, now, about_now=True),
        acquired=source.acquired,
        fresh_until=fresh_until(observation, runtime.policy),
        # Most reads are never cited, so their records are not read until one is.
        partial=source.document.stated_partial_because,
        tables=[],
        notice=" ".join(notices),
    )


def _without_private_files(runtime: Runtime, task: int, content: str, origin: str) -> tuple[str, str]:
    files = runtime.policy.files
    paths = private_paths(origin, files)
    kept = LEFT_OUT if paths else without_private_parts(content, files)
    if kept != content:
        # Its secrets must still be known if the agent repeats them.
        masks = runtime.ledger.masks(content, origin, task=task, origin=origin)
        with runtime.ledger.writing() as db:
            keep_traces(db, task, masks)
    # A command may itself hold the file's text.
    return kept, paths[0] if paths else origin


def _make_room(ledger: Ledger, task: int, label: str) -> bool:
    """They move to a task of their own, so that the decisions which rested on them can still be traced."""
    # Calls run side by side, so room is made a little before it is needed.
    with ledger.writing() as db:
        if (
            db.rows("SELECT count(*) FROM sources WHERE task = ?", task)[0][0]
            < limits.SOURCES_IN_TASK - SET_ASIDE // 10
        ):
            return False
        [(owner, last_used)] = db.rows("SELECT owner, last_used FROM tasks WHERE id = ?", task)
        earlier = db.insert("tasks", owner=owner, label=f"{label} (earlier)".strip(), last_used=last_used)
        oldest = (
            "SELECT id FROM sources WHERE task = ? ORDER BY CASE provenance WHEN 'live' THEN 0 ELSE 1 END, id LIMIT ?"
        )
        db.execute(f"UPDATE sources SET task = ? WHERE id IN ({oldest})", earlier, task, SET_ASIDE)
    return True
