"""What the author's quotes and queries point at."""

from writegate_tools.english.proofs.offers import offer_for
from writegate_tools.english.proofs.proof import check_proofs, pointed_at

__all__ = ["check_proofs", "offer_for", "pointed_at"]
