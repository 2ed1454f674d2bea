"""What the operator chose. Apart from the runtime, so that a command which only reads the ledger starts quickly."""

from dataclasses import dataclass, field
from pathlib import Path

from writegate_tools import limits
from writegate_tools.ledger.location import Location, default_path, locate


@dataclass(frozen=True)
class Settings:
    db: Location = field(default_factory=default_path)
    policy: str = "default"
    reviewer: str = "local"
    model_dir: Path | None = None
    thresholds: Path | None = None
    deadline: float = limits.VERIFICATION_SECONDS

    def __post_init__(self) -> None:
        # A URL that was given as text must not keep its password in this object's `repr`.
        object.__setattr__(self, "db", locate(self.db))
