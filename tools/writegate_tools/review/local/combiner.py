"""One calibrated chance that a claim is supported: a logistic regression, kept as plain numbers."""

import math
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text

SHIPPED = Path(__file__).with_name("combiner.json")
Chance = Annotated[float, Field(gt=0, lt=1)]


class Thresholds(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    supported: Chance
    """At or above this, the claim is supported."""
    refuted: Chance
    """Below this, the reason says that the sources seem not to show it, and no proof is offered."""

    @model_validator(mode="before")
    @classmethod
    def _without_with_proof(cls, stored: object) -> object:
        """Files of earlier releases have a lower threshold for claims with a proof. A proof lowers nothing."""
        return (
            {key: value for key, value in stored.items() if key != "with_proof"} if isinstance(stored, dict) else stored
        )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.refuted > self.supported:
            raise ValueError("`refuted` may not be above `supported`")
        return self


class Combiner(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    intercept: float
    weights: dict[str, float]
    thresholds: Thresholds

    def chance(self, signals: dict[str, float]) -> float:
        return 1 / (
            1 + math.exp(-self.intercept - sum(weight * signals[name] for name, weight in self.weights.items()))
        )


def load_combiner(thresholds: Path | None = None) -> Combiner:
    combiner = Combiner.model_validate_json(SHIPPED.read_bytes())
    if thresholds is None:
        return combiner
    try:
        return combiner.model_copy(update={"thresholds": Thresholds.model_validate_json(read_text(thresholds))})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidInput(
            f"`{thresholds}`: {''.join(f'`{key}`: ' for key in problem['loc'])}{problem['msg']}"
        ) from error
