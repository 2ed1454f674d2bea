"""What every table of a policy has in common."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from writegate_policies.vocabulary import Provenance


def _from_a_source(provenance: Provenance) -> Provenance:
    if provenance is Provenance.KNOWLEDGE:
        raise ValueError("`knowledge` is the class of a claim that no source supports, so it cannot be used here")
    return provenance


SourceClass = Annotated[Provenance, AfterValidator(_from_a_source)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
