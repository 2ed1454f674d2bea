"""The class that a source has for one claim at one time.

- A reference never ages, and holds in every task.
- Any other source from another task is `memory`.
- A live source is `recorded` for claims about now once it is past its freshness, and stays `live` for claims about
  its own time.
- A source whose files are watched is stale from their next edit, and not by the clock. An edited reference is no
  longer the source of truth, so it is `recorded` for every claim.
- A declared source is no stronger than the policy's `declared_at_best`.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fnmatch import fnmatchcase

from writegate_policies.policy import Policy
from writegate_policies.vocabulary import Provenance, weakest


@dataclass(frozen=True)
class Observation:
    provenance: Provenance
    origin: str
    observed_at: datetime
    declared: bool = True
    in_task: bool = True
    watched: bool = False
    edited_at: datetime | None = None


def fresh_until(observation: Observation, policy: Policy) -> datetime | None:
    if observation.provenance is not Provenance.LIVE:
        return None
    if observation.watched:
        return observation.edited_at
    by_origin = policy.freshness.by_origin.items()
    seconds = [seconds for pattern, seconds in by_origin if fnmatchcase(observation.origin, pattern)]
    return observation.observed_at + timedelta(seconds=min(seconds, default=policy.freshness.seconds))


def class_at(observation: Observation, policy: Policy, now: datetime, about_now: bool) -> Provenance:
    ceilings = [observation.provenance]
    if observation.declared:
        ceilings.append(policy.declared_at_best)
    if not observation.in_task and observation.provenance is not Provenance.REFERENCE:
        ceilings.append(Provenance.MEMORY)
    expiry = fresh_until(observation, policy)
    stale = observation.edited_at or (expiry and now > expiry)
    if stale and (about_now or observation.provenance is Provenance.REFERENCE):
        ceilings.append(Provenance.RECORDED)
    provenance = weakest(ceilings)
    # A ceiling may weaken a reading, but must not turn it into maintained documentation.
    if provenance is Provenance.REFERENCE and observation.provenance is Provenance.LIVE:
        return Provenance.RECORDED
    return provenance
