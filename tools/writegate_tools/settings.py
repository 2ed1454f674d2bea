"""What the operator chose. Apart from the runtime, so that a command which only reads the ledger starts quickly."""

from collections.abc import Mapping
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
    config_dir: Path | None = None
    """Where saved settings were looked for."""
    access: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False, hash=False)
    """For each kind of reviewer, saved variables that stand in for those which the environment lacks."""

    def __post_init__(self) -> None:
        # A URL that was given as text must not keep its password in this object's `repr`.
        object.__setattr__(self, "db", locate(self.db))
